"""Turns keys into Textual's bindings and names, and into what a person reads."""

from collections.abc import Iterable

from textual.binding import Binding, BindingType
from textual.keys import format_key

from drafthouse_tui.tui.keys.actions import Action
from drafthouse_tui.tui.keys.fixed import FixedKey


def bindings(
    actions: Iterable[Action], template: str = "{}", *, at_once: bool = False
) -> list[BindingType]:
    """Return Textual's bindings for some actions. Each runs `template`, with its name filled in.

    With `at_once`, a binding acts before the next key is routed, so that what is typed ahead lands
    in the dialog that it opens.
    """
    return [
        Binding(
            action.keys,
            template.format(action.id),
            show=False,
            priority=at_once,
            id=action.id,
            tooltip=action.does,
        )
        for action in actions
    ]


def fixed_bindings(rows: Iterable[FixedKey], *, at_once: bool = False) -> list[BindingType]:
    """Return Textual's bindings for keys that the config cannot change."""
    return [Binding(row.keys, row.action, show=False, priority=at_once) for row in rows]


def names_of(keys: str) -> list[str]:
    """Return Textual's name for each of some keys, which have commas between them."""
    return [binding.key for binding in Binding.make_bindings([(keys, "")])]


def shown(keys: str) -> list[str]:
    """Return each of some keys as a person would read it."""
    labels = []
    for name in names_of(keys):
        modifiers, plus, key = name.rpartition("+")
        label = "enter" if key == "enter" else format_key(key)
        labels.append(f"{modifiers}{plus}{label}")
    return labels
