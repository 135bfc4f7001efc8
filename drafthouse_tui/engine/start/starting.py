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
from drafthouse_tui.engine.start.estimate import outlook
from drafthouse_tui.engine.start.inheritance import changed_since, inheritance
from drafthouse_tui.engine.start.requests import OpenReview, StartReview, Wanted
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
class Ready:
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


def plan(wanted: StartReview, config: Config, adjust: Callable[[Setup], Setup] = lambda setup: setup) -> Planned:
    """Everything that can be wrong is found here, before anything is written."""
    spec, _ = read_original(wanted.spec, wanted.piped)
    require_git()
    planned = plan_review(wanted.spec, wanted.flags, config)
    if wanted.since is not None and wanted.piped is not None:
        raise InputError("--since needs a file, and this spec came on stdin. Name the file instead.")
    focus = () if wanted.since is None else changed_since(wanted.spec, spec, wanted.since)
    planned.setup = adjust(planned.setup).model_copy(update={"fresh": wanted.fresh, "focus": focus})
    if wanted.since is not None:
        changed = one_line(", ".join(focus), 300) or "all of it, since the file is new or its sections were reordered"
        planned.notes.append(
            f"Changed since {wanted.since}: {changed}. Models concentrate on that; the rules check it all."
        )
    planned.notes += outlook(planned.setup, spec).lines
    return planned


def prepare(wanted: Wanted, config: Config) -> Ready:
    if isinstance(wanted, StartReview):
        return start(wanted, config)
    return _reopen(wanted, config) if isinstance(wanted, OpenReview) else _start_demo()


def start(wanted: StartReview, config: Config, *, remember: bool = False) -> Ready:
    planned = plan(wanted, config)
    if remember and wanted.flags.reviewer:
        remember_reviewer(wanted.flags.reviewer[0])
    return begin(wanted, planned)


def begin(wanted: StartReview, planned: Planned) -> Ready:
    inherited = [] if wanted.fresh or wanted.piped is not None else inheritance(wanted.spec)
    if inherited:
        rulings = sum(isinstance(event, Precedent) for event in inherited)
        taken = f"{count(rulings, 'ruling')} and {count(len(inherited) - rulings, 'settled decision')}"
        planned.notes.append(f"From earlier reviews of this file: {taken}. --fresh leaves them out.")
    return Ready(Record.create(wanted.spec, planned.setup, wanted.piped, inherited), notes=planned.notes)


def offers(wanted: StartReview, config: Config) -> dict[str, list[str]]:
    """The agents with a model that are ready on this machine, and what to know of each."""
    from drafthouse_tui.agents.discovery import Found, find_agents

    found = {}
    for agent in find_agents(config.book):
        if isinstance(agent, Found) and agent.name != RULES_ACTOR:
            try:
                found[agent.name] = plan(
                    replace(wanted, flags=replace(wanted.flags, reviewer=[agent.name])), config
                ).notes
            except InputError as error:
                found[agent.name] = [str(error)]
    return found


def _reopen(wanted: OpenReview, config: Config) -> Ready:
    try:
        record = Record.open(wanted.folder, write=bool(wanted.resume_with) or is_own(wanted.folder))
    except (ReviewBusyError, StorageError):
        if wanted.resume_with:
            raise
        record = Record.open(wanted.folder, write=False)
    if wanted.resume_with is None:
        return Ready(record, Mode.HELD)
    try:
        setup = plan_resume(record.manifest.setup, wanted.resume_with, config).setup
        notes = outlook(setup, record.spec_at(record.steps[-1]), record.state.implementer_turns).lines
        record.change_setup(setup)
    except BaseException:
        record.close()
        raise
    return Ready(record, notes=notes)


def _start_demo() -> Ready:
    """On a copy of the example, which the viewer may change."""
    copy = home() / "demo" / "payments.md"
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(bundled("examples").joinpath(copy.name).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write {copy}: {error.strerror}. Set DRAFTHOUSE_HOME to another folder.") from None
    return Ready(Record.create(copy, Setup(reviewers=(AgentSpec(backend=DEMO_ACTOR, label=DEMO_ACTOR),))))
