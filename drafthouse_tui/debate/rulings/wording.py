"""Words a ruling so that it stands alone, once its point's options and question are out of sight.

An option's words are only ever added beside the person's own. A number that may well be a quantity
is left as it is.
"""

import re

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.text import well_formed

ANSWER_MARK = " Answer: "
"""Stands between a question and the person's answer to it, in the text of a ruling."""

# One digit, which is no part of "2.5", "2,000", "2:30", "2-3", "2x" or "2%".
_NUMBER = r"\#?[1-9](?![\w%]|[.,:/-]\d)"
_NUMBERS = rf"{_NUMBER}(?:(?:,?\ (?:and|or|plus)\ |,\ |\ ?[+&]\ ?){_NUMBER})*+"
_NAMED = re.compile(
    rf"""
    \(“.*?”\)                                         # an option's words, which are passed over
    | (?P<reference> \b(?:options\ {_NUMBERS} | option\ ?{_NUMBER}) ) (?!\ \(“)
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# A quantity is followed by what it counts, as in "3 retries". An option is followed by a pause, a
# joining word or a verb.
_LEADING = re.compile(
    rf"""
    {_NUMBERS}
    (?= \.?$ | [,;:.)]\s+(?!\d) | \ *\n | \ *[—–]\ *[^\d\s] | \ [+-]\ (?!\d) | \ \((?!“)
      | 。 | [、，；：]\s*+(?!\d)
      | \ (?:and|plus)\ (?!\d|a\ half)
      | \ (?:is|are|was|were)\b
        (?!\ (?:not\ )?(?:enough|plenty|too\ (?:few|many|low|high)|the\ (?:max|min|limit)))
      | \ (?:but|with|without|except|because|though|if|please|for\ now|isn|aren|would|wouldn
           |will|won|could|can|cannot|does|doesn|seems|looks|sounds|costs|needs|takes|breaks)\b
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ONLY_A_NUMBER = re.compile(r"(?:option ?)?#?([1-9])\.?", re.IGNORECASE)
_NUMBERED_LIST = re.compile(r"1[.)]\s.*\s2[.)]\s", re.DOTALL)
_DIGIT = re.compile(r"\d")


def ruling_text(point: Point, decision: Decision, text: str) -> str:
    """Return the text to store for a ruling that the person has written beside the options.

    Which numbers are options is a guess, so the person must see the result before it is stored.
    """
    words = well_formed(text).strip()
    spelt_out = _with_options_spelt_out(point, words)
    if decision is not Decision.FIX:
        return spelt_out
    only_a_number = _ONLY_A_NUMBER.fullmatch(words)
    if only_a_number and spelt_out != words:
        return point.options[int(only_a_number[1]) - 1]
    return with_question(point, spelt_out)


def with_question(point: Point, answer: str) -> str:
    """Return the words of a fix, behind the request for a fact that they answer, if any."""
    if point.asks_for and answer and not answer.startswith(point.asks_for):
        return point.asks_for + ANSWER_MARK + answer
    return answer


def _with_options_spelt_out(point: Point, words: str) -> str:
    """Return the person's words, with each option's own after every number that refers to one."""
    leading = _LEADING.match(words)
    # Where a number has been asked for, a bare one is the answer.
    if leading and not point.asks_for and not _NUMBERED_LIST.match(words):
        numbers = _DIGIT.findall(leading[0])
        if _are_options(point, leading[0]):
            words = f"Options {words}" if len(numbers) > 1 else f"Option {words}"

    def spell_out(match: re.Match[str]) -> str:
        is_reference = match["reference"] and _are_options(point, match[0])
        return _spelt_out(point, match[0]) if is_reference else match[0]

    return _NAMED.sub(spell_out, words)


def _are_options(point: Point, reference: str) -> bool:
    return all(int(digit) <= len(point.options) for digit in _DIGIT.findall(reference))


def _spelt_out(point: Point, reference: str) -> str:
    def with_words(digit: re.Match[str]) -> str:
        return f"{digit[0]} (“{point.options[int(digit[0]) - 1]}”)"

    return _DIGIT.sub(with_words, reference)
