"""Defines the flags that set a review up, which several commands share."""

from argparse import ArgumentParser

from drafthouse_tui.cli import flag_values


def add_run_flags(command: ArgumentParser) -> None:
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
        type=flag_values.text_or_none,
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
        type=flag_values.text_or_none,
        metavar="DIR",
        help="a folder of code that the agents may read, and so send to their models, or 'none' "
        "(default: coding agents read the spec's git repository, and APIs read nothing)",
    )


def _add_limit_flags(command: ArgumentParser) -> None:
    group = command.add_argument_group("when the review stops")
    group.add_argument(
        "--rounds",
        type=flag_values.whole_number,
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
        type=flag_values.budget,
        metavar="USD",
        help="make no more calls once the whole review has cost this many dollars, or 'none' "
        "for no limit (default: none)",
    )
