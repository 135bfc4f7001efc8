"""Holds what is known about a person's rulings: which make sense, their words, and which stand."""

from drafthouse_tui.debate.rulings.sides import Sides, sensible_rulings
from drafthouse_tui.debate.rulings.standing import (
    LastWord,
    as_part_of,
    as_word,
    file_that_ruled,
    inherited_words,
    is_on_unchanged_text,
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
    "LastWord",
    "Obstacle",
    "Sides",
    "as_part_of",
    "as_word",
    "file_that_ruled",
    "inherited_words",
    "is_on_unchanged_text",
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
