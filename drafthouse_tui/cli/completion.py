"""Runs `drafthouse completion`, which makes a shell's script from the command line's parser."""

import argparse

import shtab

from drafthouse_tui.cli.arguments import build_parser

_LIST_REVIEW_IDS = 'echo last; ls "${DRAFTHOUSE_HOME:-$HOME/.drafthouse}/reviews" 2>/dev/null'
_PREAMBLES = {"bash": f'_drafthouse_ids() {{ compgen -W "$({_LIST_REVIEW_IDS})" -- "$1"; }}'}
_COMPLETERS_BY_METAVAR = {
    "ID": {
        "bash": "_drafthouse_ids",
        # To zsh, a bare colon would end the field.
        "zsh": f"{{compadd $({_LIST_REVIEW_IDS})}}".replace(":", "\\:"),
        "fish": f"(sh -c '{_LIST_REVIEW_IDS}')",
    },
    "DIR": shtab.DIRECTORY,
    "SPEC": shtab.FILE,
    "FILE": shtab.FILE,
    "OLD": shtab.FILE,
    "NEW": shtab.FILE,
}


def completion(arguments: argparse.Namespace) -> int:
    """Print the completion script for the shell that was named, and return the exit code."""
    parser = build_parser()
    _attach_completers(parser)
    preamble = _PREAMBLES.get(arguments.shell, "")
    print(shtab.complete(parser, arguments.shell, preamble=preamble))
    return 0


def _attach_completers(parser: argparse.ArgumentParser) -> None:
    """Tell shtab what to offer for each argument of a parser and of its commands."""
    # argparse has no public way to list a parser's arguments.
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _attach_completers(command)
        elif action.metavar in _COMPLETERS_BY_METAVAR:
            # shtab reads this attribute, which argparse does not declare.
            vars(action)["complete"] = _COMPLETERS_BY_METAVAR[str(action.metavar)]
