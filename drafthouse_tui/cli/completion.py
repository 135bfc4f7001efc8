"""`drafthouse completion`: scripts made from the command line's own grammar."""

import argparse

import shtab

from drafthouse_tui.cli.arguments import build_parser

_IDS = 'echo last; ls "${DRAFTHOUSE_HOME:-$HOME/.drafthouse}/reviews" 2>/dev/null'
_PREAMBLE = {"bash": f'_drafthouse_ids() {{ compgen -W "$({_IDS})" -- "$1"; }}'}
_BY_METAVAR = {
    "ID": {
        "bash": "_drafthouse_ids",
        "zsh": f"{{compadd $({_IDS})}}".replace(":", "\\:"),
        "fish": f"(sh -c '{_IDS}')",
    },
    "DIR": shtab.DIRECTORY,
    **dict.fromkeys(("SPEC", "FILE", "OLD", "NEW"), shtab.FILE),
}


def completion(arguments: argparse.Namespace) -> int:
    parser = build_parser()
    _mark(parser)
    print(shtab.complete(parser, arguments.shell, preamble=_PREAMBLE.get(arguments.shell, "")))
    return 0


def _mark(parser: argparse.ArgumentParser) -> None:
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _mark(command)
        elif action.metavar in _BY_METAVAR:
            vars(action)["complete"] = _BY_METAVAR[str(action.metavar)]
