"""Defines the flags of the commands that join DraftHouse to a coding agent."""

from argparse import ArgumentParser

from drafthouse_tui.cli import flag_values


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
