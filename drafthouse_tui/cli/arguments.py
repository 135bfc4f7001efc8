"""Defines the commands and their flags, and parses a command line.

It imports nothing heavy, so that help and usage errors come at once.
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from drafthouse_tui import __version__
from drafthouse_tui.cli.help_texts import COMMANDS, EXAMPLES, INTRODUCTION
from drafthouse_tui.errors import InputError

_COMMANDS_WITH_AN_ID = (
    "resume",
    "recheck",
    "show",
    "decide",
    "apply",
    "export",
    "fork",
    "verify",
    "delete",
)
_TOP_LEVEL_FLAGS = ("-h", "--help", "--version")
# Such as 2, 2.50, $2.50 or .5
_DOLLARS = re.compile(r"\$?(\d{1,9}\.?\d*|\.\d+)")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,6}")


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """Return the command and its flags. For `--help` or bad usage, print that and exit."""
    parser = build_parser()
    arguments, others = parser.parse_known_args(_with_command(list(argv)))
    # argparse takes only the first run of paths, as in "a.md --fresh b.md".
    if arguments.command == "review":
        arguments.specs += [Path(word) for word in others if not word.startswith("-")]
        others = [word for word in others if word.startswith("-")]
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
    _add_run_flags(commands["resume"])
    _add_recheck_flags(commands["recheck"])
    _add_open_arguments(commands["open"])
    _add_list_flags(commands["list"])
    _add_delete_flags(commands["delete"])
    _add_show_flags(commands["show"])
    _add_decide_arguments(commands["decide"])
    _add_apply_flags(commands["apply"])
    _add_export_flags(commands["export"])
    _add_fork_flags(commands["fork"])
    _add_evidence_arguments(commands["evidence"])
    _add_watch_arguments(commands["watch"])
    commands["completion"].add_argument(
        "shell", choices=("bash", "zsh", "fish"), help="the shell that you use"
    )
    return parser


def _add_review_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "specs",
        metavar="SPEC",
        nargs="+",
        type=Path,
        help="the file to review (Markdown, reStructuredText, AsciiDoc or plain text), or a folder "
        "or several files to review as one design; REF:PATH reads it from a git branch or commit, "
        "and - from stdin",
    )
    command.add_argument(
        "--encoding",
        metavar="NAME",
        type=_encoding,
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
    _add_run_flags(command)


def _add_recheck_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--at",
        metavar="GIT_REF",
        help="read the new draft from this commit, branch or tag (default: from your files, or "
        "from the ref that the review is of)",
    )
    _add_moved_to_flag(command)
    _add_run_flags(command)


def _add_run_flags(command: ArgumentParser) -> None:
    """Add the flags that `review`, `resume` and `recheck` share."""
    _add_agent_flags(command)
    _add_panel_flags(command)
    _add_background_flags(command)
    _add_limit_flags(command)
    group = command.add_argument_group("scripts and CI")
    group.add_argument(
        "--headless",
        action="store_true",
        help="run without the screen: progress goes to stderr, and the exit code gives the "
        "outcome (the default when there is no terminal)",
    )
    group.add_argument(
        "--json", action="store_true", help="run without the screen, and print the result as JSON"
    )


def _add_agent_flags(command: ArgumentParser) -> None:
    group = command.add_argument_group("who takes part")
    group.add_argument(
        "--reviewer",
        action="append",
        default=[],
        metavar="AGENT",
        help="the agent that criticises the spec; repeat it for several reviewers "
        "(default: the screen asks you; without the screen, rules)",
    )
    group.add_argument(
        "--implementer",
        metavar="AGENT",
        help="the agent that fixes the spec or defends it; 'none' leaves the changes to the "
        "author (default: the same as the reviewer)",
    )
    group.add_argument(
        "--judge",
        type=_text_or_none,
        metavar="AGENT",
        help="an agent that advises you on the points that you must decide, and can end a debate "
        "that has nothing more to give; 'none' for no judge (default: none)",
    )
    group.add_argument(
        "--base-url",
        metavar="URL",
        help="the address of the model server, for the agents named on this command line",
    )
    group.add_argument(
        "--reply-format",
        choices=("markdown", "json"),
        help="how the agents named on this command line write their replies (default: tool calls "
        "for claude, codex and gemini-cli, json for local models, and otherwise markdown)",
    )


def _add_panel_flags(command: ArgumentParser) -> None:
    group = command.add_argument_group("how the spec is reviewed")
    group.add_argument(
        "--preset",
        choices=("quick", "standard", "deep"),
        help="a ready-made set-up: quick is 1 reviewer and 1 round; standard is 3 lenses and "
        "2 rounds; deep is 6 lenses, 3 rounds and a judge",
    )
    group.add_argument(
        "--lens",
        action="append",
        default=[],
        metavar="LENS",
        help="a subject for a reviewer to concentrate on, such as security; can be repeated",
    )
    group.add_argument(
        "--pattern",
        choices=("debate", "panel", "sequence", "supervisor"),
        help="how the reviewers work: debate has just one; a panel works at the same time; a "
        "sequence goes one by one; with supervisor, an agent picks who goes next "
        "(default: debate, or panel for several reviewers)",
    )
    group.add_argument(
        "--supervisor",
        metavar="AGENT",
        help="the agent that picks who goes next; it implies --pattern supervisor",
    )
    group.add_argument(
        "--thorough",
        action="store_true",
        help="have each reviewer read the spec and take notes in an extra call, "
        "before it raises any points",
    )


def _add_background_flags(command: ArgumentParser) -> None:
    group = command.add_argument_group("what the agents are given")
    group.add_argument(
        "--brief", metavar="TEXT", help="what the design is meant to do, and what is out of scope"
    )
    group.add_argument(
        "--context",
        action="append",
        metavar="FILE",
        help="a related document, to be read but not reviewed; can be repeated",
    )
    group.add_argument(
        "--source",
        type=_text_or_none,
        metavar="DIR",
        help="a folder of code that the agents may read, and so send to their models, or 'none' "
        "(default: coding agents read the spec's git repository, and APIs read nothing)",
    )


def _add_limit_flags(command: ArgumentParser) -> None:
    group = command.add_argument_group("when the review stops")
    group.add_argument(
        "--rounds",
        type=_whole_number,
        metavar="N",
        help="how many turns the implementer gets in the whole review; with 0, the reviewer "
        "only comments (default: 3)",
    )
    group.add_argument(
        "--fail-on",
        type=str.lower,
        choices=("high", "medium", "low"),
        help="the lowest priority at which an unfinished point blocks, that is, keeps the review "
        "from ending clean (default: medium)",
    )
    group.add_argument(
        "--budget",
        type=_budget,
        metavar="USD",
        help="make no more calls once the whole review has cost this many dollars, or 'none' "
        "for no limit (default: none)",
    )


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
        type=_whole_number,
        metavar="N",
        help="show the review as it stood at the end of round N; 0 is the start",
    )
    command.add_argument("--json", action="store_true", help="print JSON instead of Markdown")


def _add_decide_arguments(command: ArgumentParser) -> None:
    command.add_argument("point", metavar="POINT", help="the point's ID, such as R1-02")
    decisions = command.add_mutually_exclusive_group(required=True)
    decisions.add_argument(
        "--option",
        type=_whole_number,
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
        choices=("md", "html", "sarif", "rulings"),
        default="md",
        help="md is Markdown, html is one web page, sarif is for code-scanning tools, and rulings "
        "is a file of your decisions to commit, which later reviews read (default: md)",
    )


def _add_fork_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "--round",
        type=_whole_number,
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


def _budget(text: str) -> float | Literal[False]:
    """Return an amount of dollars, or False for "none"."""
    if text.lower() == "none":
        return False
    match = _DOLLARS.fullmatch(text)
    if match is None or float(match[1]) == 0:
        raise ArgumentTypeError(
            f"'{text}' is not an amount of dollars above 0, such as 2.50, or 'none'"
        )
    return float(match[1])


def _encoding(name: str) -> str:
    try:
        # This also refuses a codec that is not for text, such as base64 or idna.
        "a".encode(name, errors="replace")
    except (LookupError, ValueError):
        raise ArgumentTypeError(
            f"'{name}' is not an encoding. Give a name such as utf-8, cp1252, gbk or shift_jis"
        ) from None
    return name


def _text_or_none(text: str) -> str | Literal[False]:
    """Return False for "none", because None stands for a flag that was not given."""
    return False if text == "none" else text


def _whole_number(text: str) -> int:
    if not _WHOLE_NUMBER.fullmatch(text):
        raise ArgumentTypeError(f"'{text}' is not a whole number from 0 to 999999")
    return int(text)
