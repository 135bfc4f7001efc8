"""Reads single values, such as a verdict or a priority.

Decoration does not matter, and nothing is guessed: a value that is in doubt is read as None.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from drafthouse_tui.debate.vocabulary import Priority, Scope, Signal
from drafthouse_tui.protocol.moves import SendSignal, Settle, Stance
from drafthouse_tui.protocol.parsing.decoration import EMOJI, bare, unwrapped
from drafthouse_tui.protocol.parsing.point_ids import POINT_ID, point_ids
from drafthouse_tui.spec.document import SECTION_NUMBER
from drafthouse_tui.text import one_line

_NEW_POINT_NUMBER = re.compile(r"#\d{1,5}\b")
_WORD = re.compile(r"\w+")

# These two are only used on `bare` text, which has no long runs of spaces.
_SEPARATOR = re.compile(r"\s*(?:[:–—→|()]|=>|->|\s-+\s|^-+|--+)\s*")
_CLAUSE_BREAK = re.compile(rf"{_SEPARATOR.pattern}|\s*[,;.!]\s*")

_NOT_CLOSED = (
    r"(?:still )?not (?:yet |fully |quite |entirely )?(?:resolved|accepted)(?: yet)?"
    r"|(?:still )?unresolved|(?:still|remains) open"
    r"|(?:only )?(?:partially|partly) (?:resolved|accepted)"
)
_HEDGING_CLAUSE = re.compile(
    r"(?:but|however|although|though|except|unless|if|once|when|only|pending|provided|assuming"
    r"|subject to|with|not|partial\w*|partly|in part|mostly|almost|nearly|conditional\w*"
    r"|tentative\w*|maybe|probably|or)\b|(?:no|false)$"
)
_HEDGE_ANYWHERE = re.compile(
    rf"\?|~~|\b(?:{_NOT_CLOSED}|(?:not|n['’]t) (?:\w+ )?(?:fixed|resolved|approved))\b"
)
# What follows a closing verdict on its line can take it back in more ways than can be listed, so
# any word of doubt there costs a repair call. Reasons belong in the body.
_DOUBT_AFTER = re.compile(
    r"[(→]|[=-]>|\)\s*\w|n['’]t\b"
    r"|\b(?:not|cannot|still|yet|but|however|though|although|except|unless|only|if|until"
    r"|in(?:complete|sufficient|adequate)\w*|partial\w*|partly|remain\w*|re-?open\w*|open"
    r"|needs?|missing|pending|caveats?|reservations?|concerns?|fails?|wrong)\b"
)
_DOUBT_BEFORE = re.compile(r"\b(?:as|be|not|yet|was|before)\W*$")

_WORDS_FOR_PRIORITIES = {
    Priority.HIGH: "high highest critical blocker blocking urgent severe major p0 p1",
    Priority.MEDIUM: "medium med moderate normal p2",
    Priority.LOW: "low lowest minor trivial nit p3 p4",
}
_PRIORITIES = {
    word: priority for priority, words in _WORDS_FOR_PRIORITIES.items() for word in words.split()
}
_ONLY_A_LIKELIHOOD = re.compile(r"\w+ (?:likelihood|probability|chance)\b", re.IGNORECASE)
# A word that is set off as a level: in capitals, before "impact", or last. It is not negated.
_ANOTHER_LEVEL = re.compile(
    r"(?<!no )(?<!not )(?<!non-)(?<!not a )\b"
    r"(?:HIGH\b|MEDIUM\b|\w+(?= (?:impact|severity|priority)\b)|\w+(?=\W*$))"
)
_LONGEST_QUOTED_PRIORITY = 60

_NO_VALUE = (
    r"none|n/a|no|nothing(?: new| else| further)?|no (?:new |further )?(?:choice|decision)s?"
)
_FILLER = re.compile(rf"(?:{_NO_VALUE})(?:[.,;:)]| [(—–-]| beyond |$)|\W*$")

_LIST_BREAK = re.compile(r" ?(?:, and|,|;|&|\band\b) ?")
_BREAK_BEFORE_SECTION_SIGN = re.compile(r"(?:, and|,|;| &| and) ?(?=§)")
_SECTION_BY_NUMBER = re.compile(rf"§? ?(?:{SECTION_NUMBER})")

_SIGNAL_BEFORE_QUESTION = re.compile(
    r"^\W*(?:CONTINUE|APPROVED)\W+(?:(?:and|but) )?(?=DECISION_NEEDED)"
)
_QUESTION = re.compile(
    r"[\W_]*decision[ _\\-]*needed[*_`\"”]*[\s:.–—-]*(?:\*\*\s)?(.*)", re.IGNORECASE | re.DOTALL
)
_FROM_POINT = re.compile(rf"\(from {POINT_ID}\)\.?$", re.IGNORECASE)

_SPACES = re.compile(r"[ \t]+")
_HEADING_MARKS = re.compile(r"^#+ ?| #+$")
_TITLE_PREFIX = re.compile(
    rf"""
    ^(?P<opens_bold>\*\*)?
    (?: [-*+•]\s+
      | [{EMOJI}]+\s*
      | \(?\d{{1,3}}[.):]\s+
      | {POINT_ID}\s*[:–—-]\s+
      | title:\s*
      | (?:new\ )?(?:point|issue|finding)(?:\s*\#?\d+\s*[:.–—-]|\s*:)\s*
    )
    (?(opens_bold)(?P<closes_bold>\*\*\s+)?)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_WRAPPED_TITLE = re.compile(r"^(?:\*\*|[\"“])([^*\"“”]+)(?:\*\*|[\"”])$")
_MOST_TITLE_PREFIXES = 4


def read_depends(text: str) -> list[str]:
    """Return the points that the text names: by ID, or as `#2` for a reply's second new point."""
    return point_ids(text) + _NEW_POINT_NUMBER.findall(text)


def read_locations(value: str) -> list[str]:
    """Return each place that a line of evidence claims, since each must be judged by itself."""
    value = unwrapped(" ".join(value.split()))
    parts = _LIST_BREAK.split(value)
    if not all(_SECTION_BY_NUMBER.fullmatch(part) for part in parts):
        # A section's title may itself hold a comma or an "and".
        parts = _BREAK_BEFORE_SECTION_SIGN.split(value)
    return [part for part in parts if part]


def read_stance(text: str) -> Stance | None:
    """Return the verdict that `text` starts or ends with, unless it is hedged or contradicted."""
    text = bare(text).lower()
    clauses = [clause for clause in clauses_of(text) if clause not in ("verdict", "status")]
    if not clauses:
        return None
    if re.fullmatch(_NOT_CLOSED, clauses[0]):
        return Stance.CONTESTED
    opening_stance = exact_stance(clauses[0])
    stance = opening_stance or _stance_at_end(text)
    named = {exact_stance(clause) for clause in clauses} - {None}
    if stance is None or len(named) > 1:
        return None
    if stance in (Stance.CONTESTED, Stance.ESCALATED):
        # These keep the point open, so a hedge on them does no harm.
        return stance
    if opening_stance:
        before, _, after = text.partition(stance.lower())
        neighbours = clauses[1:2]
    else:
        before, _, after = text.rpartition(stance.lower())
        neighbours = clauses[-2:-1]
    if stance.closes and (_DOUBT_AFTER.search(after) or _DOUBT_BEFORE.search(before)):
        return None
    return None if _is_hedged(text, neighbours) else stance


def clauses_of(bare_text: str) -> list[str]:
    """Split text at its punctuation. It must already have been through `bare`."""
    return [clause for clause in _CLAUSE_BREAK.split(bare_text) if clause]


def exact_stance(word: str) -> Stance | None:
    """Return the verdict that is spelt as this one word, in any case."""
    return Stance.__members__.get(word.strip().upper())


def _stance_at_end(text: str) -> Stance | None:
    parts = [part for part in _SEPARATOR.split(text.rstrip(".! ")) if part]
    return exact_stance(parts[-1]) if parts else None


def _is_hedged(text: str, neighbours: list[str]) -> bool:
    """Return whether a verdict is weakened, anywhere in `text` or by a clause next to it."""
    if _HEDGE_ANYWHERE.search(text):
        return True
    return any(_HEDGING_CLAUSE.match(clause) for clause in neighbours)


def read_priority(text: str) -> Priority | None:
    """Return the priority that the first word names, such as HIGH for "Critical"."""
    word = _WORD.search(bare(text).lower().removeprefix("very "))
    return _PRIORITIES.get(word[0]) if word else None


class SettledPriority(NamedTuple):
    """Holds the priority that a point gets, and why that is in doubt, if it is."""

    priority: Priority
    flaw: str | None = None


def settle_priority(values: Sequence[str]) -> SettledPriority:
    """Work out a point's priority from all of its PRIORITY lines.

    "Low likelihood, high impact" must not pass for LOW, so the highest level named stands until a
    repair.
    """
    said = bare("; ".join(values))
    if not said:
        return SettledPriority(Priority.MEDIUM)
    first = None if _ONLY_A_LIKELIHOOD.match(said) else read_priority(said)
    # After a plain priority, "under high load" is a remark. Only a word that is set off as a level
    # can contradict it.
    others = _ANOTHER_LEVEL.findall(said) if first else _WORD.findall(said)[1:]
    named = [_PRIORITIES[word.lower()] for word in others if word.lower() in _PRIORITIES]
    highest = max([first or Priority.MEDIUM, *named], key=lambda priority: priority.rank)
    if highest is first:
        return SettledPriority(highest)
    shown = one_line(said, _LONGEST_QUOTED_PRIORITY)
    flaw = f'its priority, "{shown}", is not one of HIGH, MEDIUM and LOW, alone'
    return SettledPriority(highest, flaw)


def says_something(value: str) -> bool:
    """Return False for the fillers, such as "None", that agents put in a field they do not need."""
    return not _FILLER.match(bare(value).lower().lstrip("("))


def read_scope(text: str) -> Scope | None:
    """Return the scope that the first word names."""
    word = _WORD.match(bare(text).upper())
    return Scope.__members__.get(word[0]) if word else None


def read_signal(text: str) -> SendSignal | None:
    """Return the signal in the value of a SIGNAL line. A hedged approval is no signal."""
    # A question stands, whatever signal comes before it on its line.
    text = _SIGNAL_BEFORE_QUESTION.sub("", text)
    if asked := _QUESTION.match(text):
        return SendSignal(Signal.DECISION_NEEDED, asked[1].strip())
    text = bare(text).lower()
    first, *others = clauses_of(text) or [""]
    if first == "continue":
        return SendSignal(Signal.CONTINUE)
    if first == "approved" and not _is_hedged(text, others[:1]):
        return SendSignal(Signal.APPROVED)
    return None


def read_settled(text: str) -> Settle:
    """Return a settled decision, with the point that a closing "(from R1-02)" names."""
    source = _FROM_POINT.search(text)
    if source is None:
        return Settle(text)
    return Settle(text[: source.start()].strip(), from_point=point_ids(source[0])[0])


def clean_title(line: str) -> str:
    """Return a new point's title without heading marks, numbering, or emphasis around it all."""
    title = _SPACES.sub(" ", line).strip()
    title = _HEADING_MARKS.sub("", title)
    for _ in range(_MOST_TITLE_PREFIXES):
        title = _TITLE_PREFIX.sub(_bold_left_open, title)
        title = _WRAPPED_TITLE.sub(r"\1", title).strip()
    return title


def _bold_left_open(prefix: re.Match[str]) -> str:
    """Return the "**" of "**1. Title**", which must stay to pair with the one at the end."""
    return "**" if prefix["opens_bold"] and not prefix["closes_bold"] else ""
