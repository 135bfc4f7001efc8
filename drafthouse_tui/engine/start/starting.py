"""From what a person asked for to a record that is ready to run. Everything here blocks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.config.files import Config, remember_reviewer
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.planning import Planned, plan_resume, plan_review
from drafthouse_tui.debate.events import Precedent
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR, RULES_ACTOR
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.estimate import estimate_review
from drafthouse_tui.engine.start.inheritance import changed_since, inheritance
from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, StartReview
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.bundled import bundled
from drafthouse_tui.files.home import home
from drafthouse_tui.files.original import read_original
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.store.catalog import is_own
from drafthouse_tui.store.lock import ReviewBusyError
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line


@dataclass(frozen=True)
class OpenedReview:
    record: Record
    mode: Mode = Mode.RUNNING
    notes: list[str] = field(default_factory=list)
    """What the person should know before it runs."""


def names_nobody(flags: Flags, config: Config) -> bool:
    return not (flags.reviewer or flags.implementer or config.reviewer or config.implementer)


def wants_a_model(flags: Flags) -> bool:
    """Whether these flags would be refused with the built-in rules as the reviewer."""
    has_seats = flags.pattern not in (None, "debate") or flags.preset not in (None, "quick")
    return bool(has_seats or flags.lens or flags.supervisor or flags.thorough)


def plan(
    request: StartReview, config: Config, adjust: Callable[[Setup], Setup] = lambda setup: setup
) -> Planned:
    """Everything that can be wrong is found here, before anything is written."""
    spec, _ = read_original(request.spec, request.piped)
    require_git()
    planned = plan_review(request.spec, request.flags, config)
    if request.since is not None and request.piped is not None:
        raise InputError(
            "--since needs a file, and this spec came on stdin. Name the file instead."
        )
    focus = () if request.since is None else changed_since(request.spec, spec, request.since)
    planned.setup = adjust(planned.setup).model_copy(
        update={"fresh": request.fresh, "focus": focus}
    )
    if request.since is not None:
        changed = (
            one_line(", ".join(focus), 300)
            or "all of it, since the file is new or its sections were reordered"
        )
        planned.notes.append(
            f"Changed since {request.since}: {changed}. Models concentrate on that; the rules check it all."
        )
    planned.notes += estimate_review(planned.setup, spec).lines
    return planned


def prepare(request: LaunchRequest, config: Config) -> OpenedReview:
    if isinstance(request, StartReview):
        return start(request, config)
    return _reopen(request, config) if isinstance(request, OpenReview) else _start_demo()


def start(request: StartReview, config: Config, *, remember: bool = False) -> OpenedReview:
    planned = plan(request, config)
    if remember and request.flags.reviewer:
        remember_reviewer(request.flags.reviewer[0])
    return begin(request, planned)


def begin(request: StartReview, planned: Planned) -> OpenedReview:
    inherited = [] if request.fresh or request.piped is not None else inheritance(request.spec)
    if inherited:
        rulings = sum(isinstance(event, Precedent) for event in inherited)
        taken = (
            f"{count(rulings, 'ruling')} and {count(len(inherited) - rulings, 'settled decision')}"
        )
        planned.notes.append(
            f"From earlier reviews of this file: {taken}. --fresh leaves them out."
        )
    return OpenedReview(
        Record.create(request.spec, planned.setup, request.piped, inherited), notes=planned.notes
    )


def offers(request: StartReview, config: Config) -> dict[str, list[str]]:
    """The agents with a model that are ready on this machine, and what to know of each."""
    from drafthouse_tui.agents.discovery import Found, find_agents

    found = {}
    for agent in find_agents(config.catalog):
        if isinstance(agent, Found) and agent.name != RULES_ACTOR:
            try:
                found[agent.name] = plan(
                    replace(request, flags=replace(request.flags, reviewer=[agent.name])), config
                ).notes
            except InputError as error:
                found[agent.name] = [str(error)]
    return found


def _reopen(request: OpenReview, config: Config) -> OpenedReview:
    try:
        record = Record.open(
            request.folder, write=bool(request.resume_with) or is_own(request.folder)
        )
    except (ReviewBusyError, StorageError):
        if request.resume_with:
            raise
        record = Record.open(request.folder, write=False)
    if request.resume_with is None:
        return OpenedReview(record, Mode.IDLE)
    try:
        setup = plan_resume(record.manifest.setup, request.resume_with, config).setup
        notes = estimate_review(
            setup, record.spec_at(record.steps[-1]), record.state.implementer_turns
        ).lines
        record.change_setup(setup)
    except BaseException:
        record.close()
        raise
    return OpenedReview(record, notes=notes)


def _start_demo() -> OpenedReview:
    """On a copy of the example, which the viewer may change."""
    copy = home() / "demo" / "payments.md"
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(bundled("examples").joinpath(copy.name).read_bytes())
    except OSError as error:
        raise InputError(
            f"Cannot write {copy}: {error.strerror}. Set DRAFTHOUSE_HOME to another folder."
        ) from None
    return OpenedReview(
        Record.create(copy, Setup(reviewers=(AgentSpec(backend=DEMO_ACTOR, label=DEMO_ACTOR),)))
    )
