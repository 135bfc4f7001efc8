"""Gathers the most used names of this package. Each is defined in the module that it comes from."""

from drafthouse_tui.views.choices import (
    CHOICES_HEADING,
    choice_lines,
    choice_words,
    overruled_words,
)
from drafthouse_tui.views.costs import cost_words, input_words, usage_words
from drafthouse_tui.views.entries import describe, tally
from drafthouse_tui.views.facts import Wording
from drafthouse_tui.views.groups import grouped_points
from drafthouse_tui.views.remarks import (
    GIVEN_UP,
    earlier_ruling_words,
    finders_words,
    outdated_words,
)
from drafthouse_tui.views.terms import FLAG_REASONS, GLYPHS, RECEPTIONS

__all__ = [
    "CHOICES_HEADING",
    "FLAG_REASONS",
    "GIVEN_UP",
    "GLYPHS",
    "RECEPTIONS",
    "Wording",
    "choice_lines",
    "choice_words",
    "cost_words",
    "describe",
    "earlier_ruling_words",
    "finders_words",
    "grouped_points",
    "input_words",
    "outdated_words",
    "overruled_words",
    "tally",
    "usage_words",
]
