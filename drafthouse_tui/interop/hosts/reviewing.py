"""Reviews the plan in a file, and writes the review's fixes to that file."""

import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from drafthouse_tui.config.files import Config, load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.planning import plan_review
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import outcome_of
from drafthouse_tui.debate.turn_order import budget_stop
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import OpenReview, StartReview
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.interop.hosts.notes import Note, is_same_plan
from drafthouse_tui.interop.hosts.pane_link import show_in_a_pane
from drafthouse_tui.interop.hosts.results import note_on
from drafthouse_tui.interop.hosts.same_review import same_review
from drafthouse_tui.interop.standing_budget import with_budget_in_config
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.source import ReviewSource, open_source

RunHeadless = Callable[[Session, str | None], object]
"""Runs a review with no screen, and then the command that the config has for its end."""

_POLL_SECONDS = 0.2


def review_plan(plan: Path, flags: Flags, run_headless: RunHeadless) -> Note:
    """Review a plan of the project in the current folder, and return what to say of it.

    A plan that comes back unchanged is not paid for twice: its review goes on, or is told again.
    """
    flags, config = with_budget_in_config(flags, load_config())
    # The file is outside the project, whose settings and code it is reviewed with all the same.
    setup = plan_review(Path.cwd() / plan.name, flags, config).setup
    folder = same_review(plan, setup) or _start(StartReview(plan, flags), setup, config)
    if _is_ours_to_finish(folder):
        _run(folder, config, run_headless)
        # The person may have gone on in a fork.
        folder = same_review(plan, setup) or folder
    why_fixes_are_out = ""
    try:
        _take_fixes(folder)
    except DraftHouseError as error:
        why_fixes_are_out = f"The fixes could not be written: {error}"
    with open_source(folder) as source:
        file_differs = not is_same_plan(source.text_in_file() or "", source.original_text())
        return note_on(source.state, folder.name, why_fixes_are_out, file_differs=file_differs)


def _start(request: StartReview, setup: Setup, config: Config) -> Path:
    planned = starting.plan(request, config, adjust=lambda _: setup)
    with closing(Session.of(starting.begin(request, planned))) as session:
        return session.source.folder


def _is_ours_to_finish(folder: Path) -> bool:
    """Wait while another process takes the review's turns, and tell whether any are then left."""
    with open_source(folder) as source:
        while True:
            # Asked first, so that the last commit of a process that then lets go is not missed.
            is_held = has_writer(folder)
            source.catch_up()
            if outcome_of(source.state) is not Outcome.INCOMPLETE:
                return False
            if not is_held:
                return True
            if budget_stop(source.state):
                return False
            time.sleep(_POLL_SECONDS)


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
    # A screen that the person has left open may hold the review.
    with closing(Session.join(folder)) as session:
        asyncio.run(session.have_applied(left_out, session.source.steps[-1].version))


def _was_undone(source: ReviewSource) -> bool:
    """Tell whether the person's last word on the file was to take the fixes out of it."""
    events = [entry.event for step in source.steps for entry in step.entries]
    writes = [event for event in events if isinstance(event, ev.Applied | ev.ApplyUndone)]
    return bool(writes) and isinstance(writes[-1], ev.ApplyUndone)
