"""Runs `drafthouse completion`, which makes a shell's script from the command line's parser."""

import argparse

import shtab

from drafthouse_tui.cli.arguments import build_parser

_LIST_REVIEW_IDS = 'echo last; ls "${DRAFTHOUSE_HOME:-$HOME/.drafthouse}/reviews" 2>/dev/null'
# shtab puts a completer inside quotes of its own, so the command that lists IDs is in a function.
_PREAMBLES = {
    "bash": (
        f'_drafthouse_ids() {{ compgen -W "$({_LIST_REVIEW_IDS})" -- "$1"; }}\n'
        '_drafthouse_ids_or_files() { _drafthouse_ids "$1"; compgen -f -- "$1"; }'
    ),
    "zsh": (
        f"_drafthouse_ids() {{ compadd -- $({_LIST_REVIEW_IDS}) }}\n"
        "_drafthouse_ids_or_files() { _drafthouse_ids; _files }"
    ),
    "fish": f"function _drafthouse_ids; sh -c '{_LIST_REVIEW_IDS}'; end",
}
_COMPLETERS_BY_METAVAR = {
    "ID": {"bash": "_drafthouse_ids", "zsh": "_drafthouse_ids", "fish": "(_drafthouse_ids)"},
    "ID|SPEC": {
        "bash": "_drafthouse_ids_or_files",
        "zsh": "_drafthouse_ids_or_files",
        "fish": "(_drafthouse_ids; __fish_complete_path (commandline -ct))",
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
    print(shtab.complete(parser, arguments.shell, preamble=_PREAMBLES[arguments.shell]))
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
