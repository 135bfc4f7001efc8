"""Runs the commands that act on a stored review and call no agent: `decide`, `fork`, `apply`."""

import asyncio
import sys
from argparse import Namespace
from contextlib import closing

from drafthouse_tui.cli.asking import can_ask, confirm_writes_elsewhere
from drafthouse_tui.cli.output import next_step
from drafthouse_tui.debate.outcome import outcome_of
from drafthouse_tui.debate.rulings import with_question
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.queries import find_point
from drafthouse_tui.engine.session import ApplyConflictError, Plan, Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.backups import backup_file
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.history import last_step_of_round
from drafthouse_tui.store.intent import unfinished_write_warning
from drafthouse_tui.text import count, one_line, visible
from drafthouse_tui.views.choices import choice_lines
from drafthouse_tui.views.documents_written import documents_in
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.terms import status_word

CONFLICT = 1


def decide(arguments: Namespace) -> int:
    """Rule on one point or confirm its choices, and print what to run next."""
    with closing(Session.join(find_review(arguments.id))) as session:
        session.require_writable()
        point = find_point(session.source.state, arguments.point)
        if arguments.confirm:
            step = asyncio.run(session.confirm(point.id))
        else:
            decision, text = _ruling(arguments, point)
            step = asyncio.run(session.rule([point.id], decision, text))
    ruling = describe(step.entries[0])
    print(one_line(f"{point.id} {ruling.verb}. {ruling.body}"))
    for fact in ruling.facts:
        print(f"  {one_line(fact.text)}")
    state = session.source.state
    if words := next_step(session.source, is_running=session.is_held_elsewhere):
        print(f"Next: {words}")
    else:
        print(f"The review is now {outcome_of(state)}.")
    return 0


def _ruling(arguments: Namespace, point: Point) -> tuple[Decision, str]:
    if arguments.option is not None:
        return Decision.FIX, _option_text(point, arguments.option)
    if arguments.fix is not None:
        if not arguments.fix.strip():
            raise InputError("--fix needs words that tell the implementer what to do.")
        return Decision.FIX, with_question(point, arguments.fix.strip())
    if arguments.dismiss is not None:
        return Decision.DISMISS, arguments.dismiss
    return Decision.DEFER, arguments.defer


def _option_text(point: Point, number: int) -> str:
    if not 1 <= number <= len(point.options):
        raise InputError(
            f"{point.id} has {count(len(point.options), 'option')}, so there is no option "
            f"{number}. To rule in your own words, use --fix TEXT."
        )
    return point.options[number - 1]


def fork(arguments: Namespace) -> int:
    """Make a new review that starts after a round of another, and print its ID."""
    with closing(Session.open(find_review(arguments.id), write=False)) as session:
        step = last_step_of_round(session.source.steps, arguments.round)
        with closing(asyncio.run(session.fork(step))) as forked:
            print(forked.reader.id)
            command = "resume" if next_turn(forked.source.state) else "open"
            print(f"Next: drafthouse {command} {forked.reader.id}", file=sys.stderr)
    return 0


def apply(arguments: Namespace) -> int:
    """Write the review's changes to the person's files, print them as a patch, or undo them."""
    if arguments.undo and arguments.without:
        raise InputError("--without conflicts with --undo. Leave one out.")
    with closing(Session.open(find_review(arguments.id), write=not arguments.patch)) as session:
        try:
            _apply_or_undo(session, arguments)
        except ApplyConflictError as error:
            way_out = _way_out_of_conflict(session, arguments)
            print(f"drafthouse: {one_line(str(error))} {way_out}", file=sys.stderr)
            return CONFLICT
    return 0


def _apply_or_undo(session: Session, arguments: Namespace) -> None:
    review_id = session.reader.id
    asks_first = arguments.id == "last" and can_ask()
    if arguments.undo:
        if asks_first:
            confirm_writes_elsewhere(review_id, asyncio.run(session.files_to_undo(arguments.to)))
        undone = asyncio.run(session.undo(arguments.to))
        _say(undone.describe(documents_in(str(undone.path), undone.documents)))
        return
    if arguments.patch and (unfinished := unfinished_write_warning(session.reader.folder)):
        print(one_line(unfinished), file=sys.stderr)
    plan = asyncio.run(session.plan_apply(arguments.without, arguments.to))
    for warning in (*plan.notes, *_warnings(plan, session.source.state)):
        print(one_line(warning), file=sys.stderr)
    if arguments.patch:
        _print_patch(plan)
        return
    if asks_first:
        confirm_writes_elsewhere(review_id, [change.old.path for change in plan.writes])
    _write(session, plan)


def _warnings(plan: Plan, state: State) -> list[str]:
    """Return what the plan takes in that nobody has agreed to."""
    lines = [
        f"Not confirmed by a reviewer: {point.id} ({status_word(point.status)}) {point.title}"
        for point in plan.unconfirmed
    ]
    lines += choice_lines(state.resting_on(plan.points))
    if plan.points:
        lines += [f"The implementer assumes: {text}" for text in state.general_assumptions]
    return lines


def _print_patch(plan: Plan) -> None:
    patch = plan.patch()
    # A file gets the exact bytes, but a terminal would obey any control character in them.
    if sys.stdout.isatty():
        patch = visible(patch.decode(errors="replace")).encode()
    sys.stdout.buffer.write(patch)


def _write(session: Session, plan: Plan) -> None:
    applied = asyncio.run(session.apply_plan(plan))
    if applied.why_unchanged:
        _say(applied.why_unchanged)
        return
    fixes = ", ".join(point.id for point in plan.points) or "the review's changes"
    without = f", without {', '.join(plan.left_out)}" if plan.left_out else ""
    # The backup of several documents is named by its folder.
    file_name = "" if applied.documents else plan.path.name
    backup = backup_file(session.source.state.applied[-1].backup, "before", file_name)
    _say(f"Applied {fixes} to {documents_in(str(plan.path), applied.documents)}{without}")
    _say(f"Backup: {backup}")
    _say(f"Undo: drafthouse apply {session.reader.id} --undo")


def _way_out_of_conflict(session: Session, arguments: Namespace) -> str:
    if arguments.undo:
        return "Edit it by hand."
    if arguments.to or session.manifest.original.reference:
        # The screen merges only the files that the review follows.
        return "Edit it by hand, or leave that fix out with --without POINT."
    return f"To choose, run 'drafthouse open {session.reader.id}' and merge with M."


def _say(line: str) -> None:
    print(visible(line))
