"""Reviews the plan in a file, and writes the review's fixes to that file."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from drafthouse_tui.config.files import Config, load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.planning import plan_review
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import outcome_of
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.finding import is_same_copy, latest_review_of
from drafthouse_tui.engine.start.requests import OpenReview, StartReview
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.original import Design
from drafthouse_tui.interop.hosts.notes import Note
from drafthouse_tui.interop.hosts.pane_link import show_in_a_pane
from drafthouse_tui.interop.hosts.results import note_on
from drafthouse_tui.store.source import ReviewSource, open_source

RunHeadless = Callable[[Session, str | None], object]
"""Runs a review with no screen, and then the command that the config has for its end."""


def review_plan(plan: Path, flags: Flags, run_headless: RunHeadless) -> Note:
    """Review a plan of the project in the current folder, and return what to say of it.

    A plan that comes back unchanged is not paid for twice: its review goes on, or is told again.
    """
    config = load_config()
    folder = _review_of_same_text(plan) or _start(plan, flags, config)
    with open_source(folder) as source:
        has_work = outcome_of(source.state) is Outcome.INCOMPLETE
    if has_work:
        _run(folder, config, run_headless)
        # The person may have gone on in a fork.
        folder = _review_of_same_text(plan) or folder
    why_fixes_are_out = ""
    try:
        _take_fixes(folder)
    except DraftHouseError as error:
        why_fixes_are_out = f"The fixes could not be written: {error}"
    with open_source(folder) as source:
        return note_on(source.state, folder.name, why_fixes_are_out)


def _review_of_same_text(plan: Path) -> Path | None:
    design = Design.of_file(plan)
    found = latest_review_of(design)
    if found is None:
        return None
    folder, manifest = found
    if not is_same_copy(manifest.original, design.original):
        return None
    with open_source(folder) as source:
        return folder if source.original_text() == design.text else None


def _start(plan: Path, flags: Flags, config: Config) -> Path:
    """Create a review with the settings and the code of the project, which the file is outside."""
    as_in_project = plan_review(Path.cwd() / plan.name, flags, config)
    request = StartReview(plan, flags)
    planned = starting.plan(request, config, adjust=lambda _: as_in_project.setup)
    with closing(Session.of(starting.begin(request, planned))) as session:
        return session.source.folder


def _run(folder: Path, config: Config, run_headless: RunHeadless) -> None:
    """Run a review where the person can see it, or else unseen."""
    if show_in_a_pane(folder):
        return
    request = OpenReview(folder, resume_with=Flags())
    with closing(Session.of(starting.prepare(request, config))) as session:
        run_headless(session, config.hook)


def _take_fixes(folder: Path) -> None:
    """Apply a finished review's changes, except for what the person has kept out themselves."""
    with open_source(folder) as source:
        state = source.state
        is_unchanged = source.spec_at(source.steps[-1]) == source.original_text()
        if outcome_of(state) is Outcome.INCOMPLETE or is_unchanged or _was_undone(source):
            return
    left_out = state.applied[-1].left_out if state.applied else ()
    with closing(Session.open(folder, write=True)) as session:
        asyncio.run(session.apply(left_out, session.source.steps[-1].version))


def _was_undone(source: ReviewSource) -> bool:
    """Tell whether the person's last word on the file was to take the fixes out of it."""
    events = [entry.event for step in source.steps for entry in step.entries]
    writes = [event for event in events if isinstance(event, ev.Applied | ev.ApplyUndone)]
    return bool(writes) and isinstance(writes[-1], ev.ApplyUndone)
