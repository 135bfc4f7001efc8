"""Finds a model, an effort or a mode among the options that an agent offers for a session."""

from collections.abc import Sequence
from difflib import get_close_matches
from enum import Enum

from acp import schema

from drafthouse_tui.errors import InputError

_MOST_LISTED = 12


class Category(Enum):
    """Names the options that DraftHouse sets. Each value is the protocol's word for one."""

    MODEL = "model"
    EFFORT = "thought_level"
    MODE = "mode"


def option_in(
    options: Sequence[object], category: Category
) -> schema.SessionConfigOptionSelect | None:
    """Return the agent's option of this category, if it has one."""
    choices = [each for each in options if isinstance(each, schema.SessionConfigOptionSelect)]
    # An option need not have a category.
    return next((each for each in choices if (each.category or each.id) == category.value), None)


def values_of(option: schema.SessionConfigOptionSelect) -> list[str]:
    """Return the values that an option can take, whether or not they come in groups."""
    values = []
    for entry in option.options:
        is_group = isinstance(entry, schema.SessionConfigSelectGroup)
        values += [choice.value for choice in (entry.options if is_group else [entry])]
    return values


def option_for(
    options: Sequence[object], category: Category, value: str, program: str
) -> schema.SessionConfigOptionSelect:
    """Return the option that can be set to this value, or raise `InputError`."""
    setting = category.name.lower()
    option = option_in(options, category)
    if option is None:
        raise InputError(
            f"{program} offers no choice of {setting} here. Leave {setting} out of the agent's "
            "config, and set it in the program's own flags or settings."
        )
    values = values_of(option)
    if value not in values:
        nearest = get_close_matches(value, values, _MOST_LISTED, cutoff=0)
        others = " and others" if len(values) > len(nearest) else ""
        raise InputError(
            f"{program} has no {setting} '{value}'. It offers {', '.join(nearest)}{others}."
        )
    return option
