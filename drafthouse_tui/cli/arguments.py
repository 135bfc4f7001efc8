"""Defines the commands and their flags, and parses a command line.

It imports nothing heavy, so that help and usage errors come at once.
"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from drafthouse_tui import __version__
from drafthouse_tui.cli import flag_values
from drafthouse_tui.cli.help_texts import COMMANDS, EXAMPLES, INTRODUCTION
from drafthouse_tui.cli.host_flags import add_hook_arguments, add_mcp_flags, add_setup_arguments
from drafthouse_tui.cli.run_flags import add_run_flags
from drafthouse_tui.errors import InputError

_COMMANDS_WITH_AN_ID = (
    "resume",
    "recheck",
    "show",
    "decide",
    "apply",
    "export",
    "post",
    "fork",
    "verify",
    "delete",
)
_TOP_LEVEL_FLAGS = ("-h", "--help", "--version")


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """Return the command and its flags. For `--help` or bad usage, print that and exit."""
    parser = build_parser()
    arguments, others = parser.parse_known_args(_with_command(list(argv)))
    # argparse takes only the first run of paths, as in "a.md --fresh b.md".
    if arguments.command == "review":
        arguments.specs += [Path(word) for word in others if not word.startswith("-")]
        others = [word for word in others if word.startswith("-")]
        if not arguments.specs and arguments.pr is None:
            raise InputError("Name what to review: a file, a folder, REF:PATH, or --pr NUMBER.")
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    return arguments


def _with_command(argv: list[str]) -> list[str]:
    """Put "review" first if no command is named, unless the first word looks like a typo."""
    if not argv or argv[0] in COMMANDS or argv[0] in _TOP_LEVEL_FLAGS:
        return argv
    word = argv[0]
    if word.isalpha() and not Path(word).exists():
        meant = get_close_matches(word, COMMANDS, n=1)
        hint = f"Did you mean 'drafthouse {meant[0]}'?" if meant else "See 'drafthouse --help'."
        raise InputError(f"'{word}' is neither a command nor a file. {hint}")
    return ["review", *argv]


def build_parser() -> ArgumentParser:
    """Return the parser of the whole command line, from which completion is also made."""
    # No abbreviations: a flag added later would make one that a script relies on ambiguous.
    parser = ArgumentParser(
        prog="drafthouse",
        description=INTRODUCTION,
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"drafthouse {__version__}")
    subparsers = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    commands = {}
    for name, texts in COMMANDS.items():
        commands[name] = subparsers.add_parser(
            name,
            help=texts.summary,
            description=texts.description,
            epilog=texts.epilog,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
    for name in _COMMANDS_WITH_AN_ID:
        commands[name].add_argument(
            "id",
            metavar="ID",
            help="the review: its ID from 'drafthouse list' or the start of that, "
            "'last' for the latest, or the path of its folder",
        )
    _add_review_arguments(commands["review"])
    add_run_flags(commands["resume"])
    _add_recheck_flags(commands["recheck"])
    _add_open_arguments(commands["open"])
    _add_list_flags(commands["list"])
    _add_delete_flags(commands["delete"])
    _add_show_flags(commands["show"])
    _add_decide_arguments(commands["decide"])
    _add_apply_flags(commands["apply"])
    _add_export_flags(commands["export"])
    _add_post_flags(commands["post"])
    _add_fork_flags(commands["fork"])
    _add_evidence_arguments(commands["evidence"])
    _add_watch_arguments(commands["watch"])
    add_setup_arguments(commands["setup"])
    add_hook_arguments(commands["hook"])
    add_mcp_flags(commands["mcp"])
    commands["completion"].add_argument(
        "shell", choices=("bash", "zsh", "fish"), help="the shell that you use"
    )
    return parser


def _add_review_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "specs",
        metavar="SPEC",
        nargs="*",
        type=Path,
        help="the file to review (Markdown, reStructuredText, AsciiDoc or plain text), or a folder "
        "or several files to review as one design; REF:PATH reads it from a git branch or commit, "
        "and - from stdin",
    )
    command.add_argument(
        "--pr",
        metavar="NUMBER|URL",
        help="review the design documents that this GitHub pull request changes, or only those "
        "under each SPEC; it needs gh, and no agent edits unless you give --implementer",
    )
    command.add_argument(
        "--encoding",
        metavar="NAME",
        type=flag_values.encoding,
        help="the file's encoding, such as gbk or cp1252 (default: it is detected)",
    )
    command.add_argument(
        "--fresh",
        action="store_true",
        help="start a new review without asking, and ignore what you decided in earlier ones",
    )
    command.add_argument(
        "--since",
        metavar="GIT_REF",
        help="concentrate on the sections that have changed since this commit, branch or tag",
    )
    command.add_argument(
        "--estimate",
        action="store_true",
        help="print who would pay and about how much, and start no review",
    )
    add_run_flags(command)


def _add_recheck_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--at",
        metavar="GIT_REF",
        help="read the new draft from this commit, branch or tag (default: from your files, or "
        "from the ref that the review is of)",
    )
    _add_moved_to_flag(command)
    add_run_flags(command)


def _add_open_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "id",
        metavar="ID|SPEC",
        help="the review: its ID or the start of that, 'last', or the path of its folder; or a "
        "file, a folder or REF:PATH, for the latest review of that design",
    )


def _add_list_flags(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print a JSON list, not a table")


def _add_delete_flags(command: ArgumentParser) -> None:
    command.add_argument("--yes", action="store_true", help="do not ask first, even on a terminal")


def _add_show_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--round",
        type=flag_values.whole_number,
        metavar="N",
        help="show the review as it stood at the end of round N; 0 is the start",
    )
    command.add_argument("--json", action="store_true", help="print JSON instead of Markdown")


def _add_decide_arguments(command: ArgumentParser) -> None:
    command.add_argument("point", metavar="POINT", help="the point's ID, such as R1-02")
    decisions = command.add_mutually_exclusive_group(required=True)
    decisions.add_argument(
        "--option",
        type=flag_values.whole_number,
        metavar="N",
        help="have it fixed by option N of those that the agent offered",
    )
    decisions.add_argument("--fix", metavar="TEXT", help="have it fixed in the way that you write")
    decisions.add_argument(
        "--dismiss",
        nargs="?",
        const="",
        metavar="WHY",
        help="close it with no change to the spec; the reason is optional",
    )
    decisions.add_argument(
        "--defer",
        nargs="?",
        const="",
        metavar="WHY",
        help="put it off, so that it no longer blocks; the reason is optional",
    )
    decisions.add_argument(
        "--confirm",
        action="store_true",
        help="agree to what the point's fix decided or assumed on your behalf",
    )


def _add_apply_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="POINT",
        help="leave out the fix for this point, such as R1-02; can be repeated",
    )
    _add_moved_to_flag(command)
    modes = command.add_mutually_exclusive_group()
    modes.add_argument(
        "--patch",
        action="store_true",
        help="change nothing, and print the fixes as a patch for 'git apply'",
    )
    modes.add_argument(
        "--undo", action="store_true", help="take the fixes last applied out of your file again"
    )


def _add_moved_to_flag(command: ArgumentParser) -> None:
    command.add_argument(
        "--to", type=Path, metavar="PATH", help="where your file or folder is, if it has moved"
    )


def _add_export_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--format",
        choices=("md", "html", "sarif", "comments", "rulings"),
        default="md",
        help="md is Markdown, html is one web page, sarif is for code-scanning tools, comments "
        "is each point that you kept with its file and line, and rulings is a file of your "
        "decisions to commit, which later reviews read (default: md)",
    )
    command.add_argument(
        "--omit-suppressed",
        action="store_true",
        help="leave withdrawn, dismissed and deferred points out of the SARIF, for GitHub, which "
        "would open an alert for each",
    )


def _add_post_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--dry-run",
        action="store_true",
        help="print exactly what would be posted, and send nothing",
    )
    command.add_argument(
        "--submit",
        action="store_true",
        help="publish the review as a comment (default: it stays pending, and only you see it)",
    )


def _add_fork_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--round",
        type=flag_values.whole_number,
        metavar="N",
        required=True,
        help="the last round to copy; 0 copies only the start",
    )


def _add_evidence_arguments(command: ArgumentParser) -> None:
    command.add_argument("old", metavar="OLD", type=Path, help="the earlier version of the spec")
    command.add_argument("new", metavar="NEW", type=Path, help="the later version of the spec")
    command.add_argument(
        "locations",
        metavar="LOCATION",
        nargs="+",
        help="a section to compare: its number, its title, or 'Parent > Child'",
    )
    command.add_argument("--json", action="store_true", help="print the results as a JSON list")


def _add_watch_arguments(command: ArgumentParser) -> None:
    command.add_argument("folder", metavar="DIR", type=Path, help="the workspace's folder")
    command.add_argument(
        "--headless",
        action="store_true",
        help="print how the review stands and exit, without the screen",
    )
    command.add_argument("--json", action="store_true", help="like --headless, but print JSON")
