"""Turns what a person asked for into a record that is ready to run. Everything here blocks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.config.files import Config, remember_reviewer
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.planning import Planned, plan_resume, plan_review
from drafthouse_tui.debate.turn_order import has_text_to_review
from drafthouse_tui.debate.vocabulary import DEMO_ACTOR
from drafthouse_tui.engine.actions.drafts import take_draft
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.estimate import estimate_review
from drafthouse_tui.engine.start.gathering import gather, gather_again
from drafthouse_tui.engine.start.inheritance import Inheritance, inheritance
from drafthouse_tui.engine.start.recovery import recover_interrupted_applies
from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, Recheck, StartReview
from drafthouse_tui.engine.start.since import Since, look_back
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.bundled import bundled
from drafthouse_tui.files.home import home
from drafthouse_tui.files.original import Design
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.store.catalog import is_own
from drafthouse_tui.store.lock import ReviewBusyError
from drafthouse_tui.store.record import Record


@dataclass(frozen=True)
class OpenedReview:
    """Holds a review's open record, which its receiver must close, and how its loop begins."""

    record: Record
    mode: Mode = Mode.RUNNING
    notes: list[str] = field(default_factory=list)
    """What the person should know before it runs."""
    what_was_taken: Sequence[str] = ()
    """Those of the notes that say which files of a folder were taken, and which left out."""


@dataclass
class PlannedReview:
    """Holds a design that has been read, and the set-up with which it is to be reviewed."""

    design: Design
    setup: Setup
    notes: list[str]
    """What the person should know before it runs."""
    since: Since | None


def names_nobody(flags: Flags, config: Config) -> bool:
    """Return whether neither the flags nor the config name an agent, so that one may be picked."""
    return not (flags.reviewer or flags.implementer or config.reviewer or config.implementer)


def wants_a_model(flags: Flags) -> bool:
    """Return whether these flags would be refused with the built-in rules as the reviewer."""
    has_seats = flags.pattern not in (None, "debate") or flags.preset not in (None, "quick")
    return bool(has_seats or flags.lens or flags.supervisor or flags.thorough)


def plan(
    request: StartReview, config: Config, adjust: Callable[[Setup], Setup] = lambda setup: setup
) -> PlannedReview:
    """Work out a new review's set-up, and the notes to show before it runs.

    Everything that can be wrong is found here, before anything is written. `adjust` may change the
    set-up before its agents are checked.
    """
    require_git()
    # Otherwise the design might be read while only some of its files have a fix.
    warnings = recover_interrupted_applies()
    if request.pull_request is not None and request.since is not None:
        raise InputError("--pr already concentrates on what has changed. Leave out --since.")
    design = gather(request)
    settings = _settings_for(design, request, config)
    context = (*design.standing_rules, *settings.setup.context)
    setup = adjust(settings.setup).changed(fresh=request.fresh, context=context)
    notes = [*warnings, *design.notes, *settings.notes]
    if request.encoding is None:
        notes += _notes_on_encodings(design)
    since = None
    if request.since is not None:
        since = look_back(design, request.since, fresh=request.fresh)
        setup = setup.changed(focus=since.focus, rest_was_reviewed=since.rest_was_reviewed)
        notes += since.notes
    notes += estimate_review(setup, design.text).lines
    return PlannedReview(design, setup, notes, since)


def _settings_for(design: Design, request: StartReview, config: Config) -> Planned:
    path = _a_file_of(design, request)
    if design.original.pull_request is None:
        return plan_review(path, request.flags, config)
    from drafthouse_tui.engine.start.pull_request_setup import plan_for_pull_request

    return plan_for_pull_request(design, path, request.flags, config)


def _a_file_of(design: Design, request: StartReview) -> Path:
    """Return the path by which the design's repository is found."""
    first = next(iter(design.original.files.values()))
    return Path(first.path) if first.path else request.spec


def _notes_on_encodings(design: Design) -> list[str]:
    notes = []
    for name, file in design.original.files.items():
        if note := file.encoding_note(name or "The spec"):
            notes.append(f"{note} If that is wrong, start again with --encoding NAME.")
    return notes


def prepare(request: LaunchRequest, config: Config) -> OpenedReview:
    """Start or open whichever review the request asks for."""
    if isinstance(request, StartReview):
        return start(request, config)
    if isinstance(request, OpenReview):
        return _reopen(request, config)
    if isinstance(request, Recheck):
        return _recheck(request, config)
    return _start_demo()


def start(request: StartReview, config: Config, *, remember: bool = False) -> OpenedReview:
    """Plan a new review and create it. `remember` saves its reviewer as the person's default."""
    planned = plan(request, config)
    if remember and request.flags.reviewer:
        remember_reviewer(request.flags.reviewer[0])
    return begin(request, planned)


def begin(request: StartReview, planned: PlannedReview) -> OpenedReview:
    """Create a planned review, with what it inherits from earlier reviews of its file."""
    design = planned.design
    inherited = Inheritance() if request.fresh else inheritance(design)
    finish = None
    if planned.since:
        finish = partial(planned.since.carry_into, design)
        design = planned.since.first_draft(design)
    record = Record.create(design, planned.setup, inherited.events, finish)
    return OpenedReview(
        record, notes=[*planned.notes, *inherited.notes], what_was_taken=design.notes
    )


def offers(request: StartReview, config: Config) -> dict[str, list[str]]:
    """Map each agent with a model that is ready on this machine to what to know of it."""
    from drafthouse_tui.agents.discovery import Found, find_agents

    notes = {}
    for found in find_agents(config.catalog):
        if isinstance(found, Found) and declaration_of(found.agent.backend).has_model:
            flags = replace(request.flags, reviewer=[found.name])
            try:
                notes[found.name] = plan(replace(request, flags=flags), config).notes
            except InputError as error:
                notes[found.name] = [str(error)]
    return notes


def _reopen(request: OpenReview, config: Config) -> OpenedReview:
    """Open a stored review. One that is only looked at is read-only if it cannot be written to."""
    write = request.resume_with is not None or is_own(request.folder)
    try:
        record = Record.open(request.folder, write=write)
    except (ReviewBusyError, StorageError):
        if request.resume_with:
            raise
        record = Record.open(request.folder, write=False)
    if request.resume_with is None:
        return OpenedReview(record, Mode.IDLE)
    with _closed_on_error(record):
        return OpenedReview(record, notes=_go_on_with(record, request.resume_with, config))


def _recheck(request: Recheck, config: Config) -> OpenedReview:
    """Open a stored review, and take in its new draft. It runs only if there is text to review."""
    record = Record.open(request.folder, write=True)
    with _closed_on_error(record):
        original = record.manifest.original
        if request.moved_to and original.pull_request:
            raise InputError("A review of a pull request follows its head. Leave out --to.")
        if request.moved_to:
            original = original.moved_to(str(request.moved_to.absolute()))
        design = gather_again(original, request.reference)
        notes = _go_on_with(record, request.flags, config)
        taken = take_draft(record, design)
    if has_text_to_review(record.state):
        return OpenedReview(record, notes=[*taken.notes, *notes])
    return OpenedReview(record, Mode.IDLE, [*taken.notes, "So no agent is called."])


def _go_on_with(record: Record, flags: Flags, config: Config) -> list[str]:
    """Lay flags over a stored review's settings, and return what to know before it runs again."""
    planned = plan_resume(record.manifest.setup, flags, config)
    spec = record.spec_at(record.steps[-1])
    estimate = estimate_review(planned.setup, spec, record.state.implementer_turns)
    record.change_setup(planned.setup)
    return [*planned.notes, *estimate.lines]


@contextmanager
def _closed_on_error(record: Record) -> Iterator[None]:
    try:
        yield
    except BaseException:
        record.close()
        raise


def _start_demo() -> OpenedReview:
    """Start the demo on a copy of the example, which the viewer may change."""
    copy = home() / "demo" / "payments.md"
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(bundled("examples").joinpath(copy.name).read_bytes())
    except OSError as error:
        raise InputError(
            f"Cannot write {copy}: {error.strerror}. Set DRAFTHOUSE_HOME to another folder."
        ) from None
    script = AgentSpec(backend=DEMO_ACTOR, label=DEMO_ACTOR)
    return OpenedReview(Record.create(Design.of_file(copy), Setup(reviewers=(script,))))
