"""`--help` explains every argument, fits a terminal, and has examples that parse."""

import re
import shlex

import pytest

from drafthouse_tui.cli.arguments import build_parser, parse_arguments
from drafthouse_tui.cli.help_texts import COMMANDS, EXAMPLES


def parser_of(command):
    """Return the parser of one subcommand."""
    (subparsers,) = [each for each in build_parser()._actions if each.dest == "command"]
    return subparsers.choices[command]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_argument_is_explained(command):
    assert [action.dest for action in parser_of(command)._actions if not action.help] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_text_that_is_printed_as_written_fits_80_columns(command):
    texts = COMMANDS[command]
    lines = f"{texts.description}\n{texts.epilog}".splitlines()
    assert [line for line in lines if len(line) > 80] == []


def test_the_examples_parse():
    examples = re.findall(r"^  drafthouse (.+?)  ", EXAMPLES, re.MULTILINE)
    commands = [parse_arguments(shlex.split(example)).command for example in examples]
    assert commands == ["demo", "doctor", "review", "review", "review", "open", "apply"]
