"""Runs the commands that work with other tools: `export`, `watch` with no screen, and `mcp`.

Each imports what only it needs, because `show` and `verify` load this module too.
"""

import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from drafthouse_tui.cli.output import print_json, result_lines
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.text import count, visible


def export(arguments: Namespace) -> int:
    """Print a review in one of the forms of export, in UTF-8 whatever the locale."""
    from drafthouse_tui.interop.export.formats import RULINGS, Format, exported

    if arguments.omit_suppressed and arguments.format != Format.SARIF:
        raise InputError("--omit-suppressed is for --format sarif. Add that, or leave it out.")
    folder = find_review(arguments.id)
    if arguments.format == RULINGS:
        text = _rulings_file(folder)
    else:
        text = exported(folder, Format(arguments.format), omit_suppressed=arguments.omit_suppressed)
    sys.stdout.buffer.write(text.encode())
    return 0


def _rulings_file(folder: Path) -> str:
    """Return the text of a review's rulings file, and say on stderr where to save it."""
    from drafthouse_tui.engine.rulings_export import export_rulings

    export = export_rulings(folder)
    rulings = count(export.rulings, "ruling")
    lines = [*export.notes, f"{rulings}. Save this as {export.path}, and commit it."]
    print(visible("\n".join(lines)), file=sys.stderr)
    return export.text


def watch(arguments: Namespace) -> int:
    """Print how a workspace of the design-review tool stands at this moment."""
    from drafthouse_tui.interop.report import report
    from drafthouse_tui.interop.workspace.source import WorkspaceSource

    with closing(WorkspaceSource(arguments.folder)) as source:
        if arguments.json:
            print_json(report(source, source.steps[-1]))
            return 0
        lines = result_lines(source.state)
        if source.is_running:
            lines.append("It is still running.")
        lines += [f"Warning: {warning}" for warning in source.state.warnings]
    print(visible("\n".join(lines)))
    return 0


def mcp(arguments: Namespace) -> int:
    """Serve a coding agent over stdin and stdout, until it goes."""
    import asyncio

    from drafthouse_tui.interop.mcp.limits import Terms
    from drafthouse_tui.interop.mcp.server import serve

    asyncio.run(serve(Terms(arguments.reviewer, arguments.budget)))
    return 0
