"""The command line's grammar. It imports nothing heavy, so that help and usage errors come at once."""

import argparse
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from drafthouse_tui import __version__
from drafthouse_tui.errors import InputError

_AGENTS = """\
agents:
  rules               built in and the default: mechanical checks, no model, no key
  claude[:MODEL]      Claude Code, with its login; likewise codex and gemini-cli
  anthropic[:MODEL]   needs ANTHROPIC_API_KEY
  openai[:MODEL]      needs OPENAI_API_KEY
  gemini[:MODEL]      needs GEMINI_API_KEY
  ollama:MODEL        a model in your local Ollama
  compat:MODEL        any OpenAI-compatible server, with --base-url
  'command:CMDLINE'   any program: prompt on stdin, reply on stdout
  NAME                an agent in your config; 'drafthouse doctor' lists what is ready

lenses:
  coherence, completeness, failure-modes, security, operability, simplicity, or a Markdown file

exit codes of a headless run:
  0 clean, 1 unresolved, 2 bad input, 3 needs a person, 4 incomplete, 130 interrupted
"""
_COMMANDS = {
    "review": "start a review of a spec (the word 'review' may be left out)",
    "resume": "go on with a review, with other agents or more rounds if given",
    "open": "look at a review, and rule on its points",
    "list": "list reviews, latest first",
    "show": "print a review's summary",
    "decide": "rule on a point",
    "apply": "merge a review's fixes into your own file",
    "export": "print a review as Markdown, HTML or SARIF",
    "fork": "make a new review that restarts from an earlier round",
    "verify": "check that a review's record has not been altered",
    "evidence": "say whether sections differ between two versions of a spec",
    "doctor": "check the set-up, and list the agents on this machine",
    "demo": "watch a scripted review of the example, and make one decision",
    "watch": "look at a workspace of the design-review tool, finished or growing",
    "mcp": "serve reviews to your coding agent, over stdio",
    "completion": "print a completion script for your shell",
}


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    return build_parser().parse_args(_with_command(list(argv)))


def _with_command(argv: list[str]) -> list[str]:
    if not argv or argv[0] in (*_COMMANDS, "-h", "--help", "--version"):
        return argv
    if argv[0].isalpha() and not Path(argv[0]).exists():
        meant = get_close_matches(argv[0], _COMMANDS, 1)
        hint = f"Did you mean 'drafthouse {meant[0]}'?" if meant else "See 'drafthouse --help'."
        raise InputError(f"'{argv[0]}' is neither a command nor a file. {hint}")
    return ["review", *argv]


def build_parser() -> argparse.ArgumentParser:
    # No abbreviations: a flag added later would make one that a script relies on ambiguous.
    parser = argparse.ArgumentParser(
        prog="drafthouse",
        description="Watch two agents debate your spec, and decide what they cannot. With no command: the home screen.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"drafthouse {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands = {
        name: subparsers.add_parser(
            name,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog=_AGENTS if name in ("review", "resume") else None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for name, summary in _COMMANDS.items()
    }
    commands["review"].add_argument(
        "spec", metavar="SPEC", type=Path, help="the file to review, or - for stdin"
    )
    commands["review"].add_argument(
        "--fresh", action="store_true", help="inherit no rulings from earlier reviews of it"
    )
    commands["review"].add_argument(
        "--since", metavar="GIT_REF", help="concentrate on the sections changed since then"
    )
    _add_sharing_options(commands)
    for name in ("resume", "open", "show", "decide", "apply", "export", "fork", "verify"):
        commands[name].add_argument(
            "id", metavar="ID", help="a review's ID, a unique prefix of it, 'last', or its folder"
        )
    for name in ("review", "resume"):
        _add_run_options(commands[name])
    commands["review"].add_argument(
        "--estimate", action="store_true", help="say who pays and about how much, and stop"
    )
    commands["show"].add_argument(
        "--round", type=_count, metavar="N", help="as it stood at the end of round N"
    )
    commands["show"].add_argument("--json", action="store_true", help="print one JSON object")
    _add_ruling_options(commands["decide"])
    commands["fork"].add_argument(
        "--round", type=_count, metavar="N", required=True, help="from the end of round N"
    )
    evidence = commands["evidence"]
    evidence.add_argument("old", metavar="OLD", type=Path)
    evidence.add_argument("new", metavar="NEW", type=Path)
    evidence.add_argument(
        "locations", metavar="LOCATION", nargs="+", help="a number, a title, or 'Parent > Child'"
    )
    evidence.add_argument("--json", action="store_true", help="print a JSON list")
    return parser


def _add_run_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--reviewer",
        action="append",
        default=[],
        metavar="AGENT",
        help="who criticises (at first: rules); repeat it for a panel",
    )
    add(
        "--pattern",
        choices=("debate", "panel", "sequence", "supervisor"),
        help="how several reviewers work",
    )
    add(
        "--lens",
        action="append",
        default=[],
        metavar="LENS",
        help="what a reviewer looks for (see below); may repeat",
    )
    add(
        "--preset",
        choices=("quick", "standard", "deep"),
        help="a bundle of pattern, lenses, rounds and judge",
    )
    add("--supervisor", metavar="AGENT", help="who picks the agent to go next")
    add(
        "--judge",
        type=_or_none,
        metavar="AGENT",
        help="who advises you, and may end a debate that has converged; or 'none'",
    )
    add("--thorough", action="store_true", help="give the first, free reading a call of its own")
    add(
        "--implementer",
        metavar="AGENT",
        help="who fixes or defends (at first: the reviewer's agent)",
    )
    add(
        "--rounds",
        type=_count,
        metavar="N",
        help="implementer turns in all (at first: 3); 0 only comments",
    )
    add(
        "--fail-on",
        type=str.lower,
        choices=("high", "medium", "low"),
        help="what blocks (at first: medium)",
    )
    add(
        "--budget",
        type=_budget,
        metavar="USD",
        help="make no more calls once this much is spent in all, or 'none'",
    )
    add("--brief", metavar="TEXT", help="goals and non-goals, for both agents")
    add(
        "--context",
        action="append",
        metavar="FILE",
        help="a related document, for both agents; may repeat",
    )
    add(
        "--source",
        type=_or_none,
        metavar="DIR",
        help="code that agent CLIs may read, or 'none' (at first: the repository)",
    )
    add(
        "--base-url",
        metavar="URL",
        help="the server's address, for an agent named on this command line",
    )
    add(
        "--reply-format",
        choices=("markdown", "json"),
        help="default: tools for CLIs, json if local, else markdown",
    )
    add(
        "--headless",
        action="store_true",
        help="no screen: progress on stderr, the outcome as exit code",
    )
    add("--json", action="store_true", help="headless, and print one JSON object")


def _add_sharing_options(commands: dict[str, argparse.ArgumentParser]) -> None:
    commands["apply"].add_argument(
        "--without",
        action="append",
        default=[],
        metavar="POINT",
        help="leave its fix out; may repeat",
    )
    commands["apply"].add_argument(
        "--to", type=Path, metavar="FILE", help="where your file is, if it has moved"
    )
    add = commands["apply"].add_mutually_exclusive_group().add_argument
    add("--patch", action="store_true", help="write nothing, and print what 'git apply' accepts")
    add("--undo", action="store_true", help="take the last apply back")
    commands["export"].add_argument(
        "--format", choices=("md", "html", "sarif"), default="md", help="default: md"
    )
    add = commands["watch"].add_argument
    add("folder", metavar="DIR", type=Path, help="the workspace")
    add("--headless", action="store_true", help="no screen: print how it stands, once")
    add("--json", action="store_true", help="headless, and print one JSON object")
    commands["completion"].add_argument("shell", choices=("bash", "zsh", "fish"))


def _add_ruling_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("point", metavar="POINT", help="such as R1-02")
    add = command.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--option",
        type=_count,
        metavar="N",
        help="have it fixed by the option that the agent offered",
    )
    add("--fix", metavar="TEXT", help="have it fixed as you say")
    add("--dismiss", nargs="?", const="", metavar="WHY", help="close it with no change")
    add("--defer", nargs="?", const="", metavar="WHY", help="put it off")
    add("--confirm", action="store_true", help="agree to the choices that its fix made for you")


def _budget(text: str) -> float | Literal[False]:
    if text.lower() == "none":
        return False
    if not re.fullmatch(r"\$?(\d{1,9}\.?\d*|\.\d+)", text) or float(text.lstrip("$")) == 0:
        raise argparse.ArgumentTypeError(
            f"'{text}' is not an amount of dollars above 0, such as 2.50, or 'none'"
        )
    return float(text.lstrip("$"))


def _or_none(text: str) -> str | Literal[False]:
    return False if text == "none" else text


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 7):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 to 999999")
    return int(text)
