"""Holds what is known about a person's rulings: which make sense, their words, and which stand."""

from drafthouse_tui.debate.rulings.sides import Sides, sensible_rulings
from drafthouse_tui.debate.rulings.standing import (
    inherited_words,
    own_words,
    section_hashes,
    standing_rulings,
    without_taken_back,
)
from drafthouse_tui.debate.rulings.taking_back import (
    Obstacle,
    obstacle_to_taking_back,
    rulings_to_take_back,
)
from drafthouse_tui.debate.rulings.wording import ANSWER_MARK, ruling_text, with_question

__all__ = [
    "ANSWER_MARK",
    "Obstacle",
    "Sides",
    "inherited_words",
    "obstacle_to_taking_back",
    "own_words",
    "ruling_text",
    "rulings_to_take_back",
    "section_hashes",
    "sensible_rulings",
    "standing_rulings",
    "with_question",
    "without_taken_back",
]
