"""Defines the flags of the commands that join DraftHouse to a coding agent."""

from argparse import ArgumentParser

from drafthouse_tui.cli import flag_values

_HOSTS = ("claude", "codex", "gemini")


def add_setup_arguments(command: ArgumentParser) -> None:
    """Add the arguments of `setup`."""
    command.add_argument("host", choices=_HOSTS, help="Claude Code, Codex or Gemini CLI")
    command.add_argument(
        "--hook",
        action="store_true",
        help="also have every finished plan reviewed before you are asked to approve it",
    )
    command.add_argument(
        "--reviewer",
        metavar="AGENT",
        help="who reviews (default: the reviewer in your config, or else the coding agent's CLI)",
    )
    command.add_argument(
        "--budget",
        type=flag_values.budget,
        metavar="USD",
        help="the budget of each review, or 'none' (default: the one in your config, or else 2)",
    )
    command.add_argument("--remove", action="store_true", help="take out all that setup added")
    command.add_argument(
        "--dry-run", action="store_true", help="print what would change, and change nothing"
    )
    command.add_argument("--yes", action="store_true", help="do not ask first, even on a terminal")


def add_hook_arguments(command: ArgumentParser) -> None:
    """Add the arguments of `hook`."""
    command.add_argument("host", choices=_HOSTS, help="the coding agent that runs the hook")
    command.add_argument(
        "--reviewer", metavar="AGENT", help="who reviews (default: the reviewer in your config)"
    )
    command.add_argument(
        "--budget",
        type=flag_values.budget,
        metavar="USD",
        help="the budget of the review, or 'none' for no limit (default: the one in your config)",
    )


def add_mcp_flags(command: ArgumentParser) -> None:
    """Add the flags of `mcp`."""
    command.add_argument(
        "--reviewer",
        metavar="AGENT",
        help="the reviewer of a review whose client names none (default: the one in your config)",
    )
    command.add_argument(
        "--budget",
        type=flag_values.budget,
        metavar="USD",
        help="the budget of each review that a client starts, or 'none' for no limit "
        "(default: the one in your config)",
    )
