"""The commands that take a review elsewhere: `apply`, `export`, `watch` with no screen, `mcp` and `completion`."""

import asyncio
import sys
from argparse import Namespace
from contextlib import closing

from drafthouse_tui.cli.output import print_json, result_lines
from drafthouse_tui.engine.actions import applying
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.backups import backup_file
from drafthouse_tui.interop.report import report
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line, visible
from drafthouse_tui.views.wording import choice_lines

CONFLICT = 1


def apply(arguments: Namespace) -> int:
    if arguments.undo and arguments.without:
        raise InputError("--without conflicts with --undo. Leave one out.")
    with closing(Record.open(find_review(arguments.id), write=not arguments.patch)) as record:
        try:
            if arguments.undo:
                undone = applying.undo(record, arguments.to)
                _say(undone.describe(str(undone.path)))
            else:
                plan = applying.plan_apply(record, arguments.without, arguments.to)
                _apply(record, plan, as_patch=arguments.patch)
        except applying.ApplyConflictError as error:
            print(
                f"drafthouse: {one_line(str(error))} {_way_out_of_conflict(record, arguments)}",
                file=sys.stderr,
            )
            return CONFLICT
    return 0


def _way_out_of_conflict(record: Record, arguments: Namespace) -> str:
    if arguments.undo:
        return "Edit it by hand."
    if arguments.to:
        # The screen would merge the file at the path that the review still has.
        return "Edit it by hand, or leave that fix out with --without POINT."
    return f"To choose, run 'drafthouse open {record.folder.name}' and merge with M."


def _apply(record: Record, plan: applying.Plan, *, as_patch: bool) -> None:
    for point in plan.unconfirmed:
        print(
            one_line(f"Not confirmed by a reviewer: {point.id} ({point.status}) {point.title}"),
            file=sys.stderr,
        )
    for line in choice_lines(record.state.resting_on(plan.points)):
        print(one_line(line), file=sys.stderr)
    for text in record.state.general_assumptions if plan.points else ():
        print(one_line(f"The implementer assumes: {text}"), file=sys.stderr)
    if as_patch:
        patch = plan.patch()
        sys.stdout.buffer.write(
            visible(patch.decode(errors="replace")).encode() if sys.stdout.isatty() else patch
        )
        return
    applying.apply(record, plan)
    if plan.new == plan.old:
        _say(applying.why_unchanged(record, plan))
        return
    fixes = ", ".join(point.id for point in plan.points) or "the review's changes"
    without = f", without {', '.join(plan.left_out)}" if plan.left_out else ""
    _say(f"Applied {fixes} to {plan.path}{without}")
    _say(f"Backup: {backup_file(record.state.applied[-1].backup, 'before', plan.path.name)}")
    _say(f"Undo: drafthouse apply {record.folder.name} --undo")


def export(arguments: Namespace) -> int:
    from drafthouse_tui.interop.export import html, markdown, sarif

    record = Record.open(find_review(arguments.id), write=False)
    render = {"md": markdown.to_markdown, "html": html.to_html, "sarif": sarif.to_sarif}[
        arguments.format
    ]
    sys.stdout.buffer.write(render(record).encode())
    return 0


def watch(arguments: Namespace) -> int:
    from drafthouse_tui.interop.workspace.record import WorkspaceRecord

    record = WorkspaceRecord(arguments.folder)
    if arguments.json:
        print_json(report(record, record.steps[-1]))
    else:
        notes = ["It is still running."] * record.is_running + [
            f"Warning: {warning}" for warning in record.state.warnings
        ]
        print(visible("\n".join([*result_lines(record.state), *notes])))
    return 0


def mcp(_: Namespace) -> int:
    from drafthouse_tui.interop.mcp.session import serve

    asyncio.run(serve())
    return 0


def _say(line: str) -> None:
    print(visible(line))
