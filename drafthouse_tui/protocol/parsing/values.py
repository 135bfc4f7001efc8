"""Reading single values leniently: decoration does not matter, and nothing is guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.debate.vocabulary import Priority, Scope, Signal
from drafthouse_tui.protocol.moves import SendSignal, Settle, Stance
from drafthouse_tui.spec.document import SECTION_NUMBER
from drafthouse_tui.text import one_line

_ID = r"R(\d{1,4})[-‐‑–—](\d{1,5})(?:\.\d+)?"
_POINT_ID = re.compile(rf"\b{_ID}\b", re.IGNORECASE)
_LEADING_IDS = re.compile(
    rf"(?:(?:point|issue|re):?\s+)?(?P<ids>{_ID}(?:\s*(?:,|&|and|, and)\s*{_ID})*)\b", re.I
)
_EMOJI = "\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\U0001f000-\U0001faff"
_ORNAMENT = re.compile(f"[*`\"“”‘\\[\\]{_EMOJI}]|(?<!\\w)['’_]+|['’_]+(?!\\w)")
LEAD_IN = rf"(?:[\s#*_+•–—{_EMOJI}-]|\(?\d{{1,3}}[.)](?!\d))*+"
"""Heading marks, bullets, numbering, emphasis and emoji at the start of a line."""
_LEAD_IN = re.compile(LEAD_IN)
_SEPARATOR = re.compile(r"\s*(?:[:–—→|()]|=>|->|\s-+\s|^-+|--+)\s*")
_CLAUSE = re.compile(rf"{_SEPARATOR.pattern}|\s*[,;.!]\s*")

_NOT_CLOSED = (
    r"(?:still )?not (?:yet |fully |quite |entirely )?(?:resolved|accepted)(?: yet)?|(?:still )?unresolved"
    r"|(?:still|remains) open|(?:only )?(?:partially|partly) (?:resolved|accepted)"
)
_HEDGE_NEXT = re.compile(
    r"(?:but|however|although|though|except|unless|if|once|when|only|pending|provided|assuming|subject to|with|not"
    r"|partial\w*|partly|in part|mostly|almost|nearly|conditional\w*|tentative\w*|maybe|probably|or)\b|(?:no|false)$"
)
_HEDGE_ANYWHERE = re.compile(
    rf"\?|~~|\b(?:{_NOT_CLOSED}|(?:not|n['’]t) (?:\w+ )?(?:fixed|resolved|approved))\b"
)

# What follows a closing verdict on its line can take it back in more ways than can be listed, so any word of doubt
# there costs a repair call. Reasons belong in the body.
_DOUBT = re.compile(
    r"[(→]|[=-]>|\)\s*\w|n['’]t\b|\b(?:not|cannot|still|yet|but|however|though|although|except|unless|only|if|until"
    r"|in(?:complete|sufficient|adequate)\w*|partial\w*|partly|remain\w*|re-?open\w*|open|needs?|missing|pending"
    r"|caveats?|reservations?|concerns?|fails?|wrong)\b"
)

_PRIORITIES = {
    word: priority
    for priority, words in {
        Priority.HIGH: "high highest critical blocker blocking urgent severe major p0 p1",
        Priority.MEDIUM: "medium med moderate normal p2",
        Priority.LOW: "low lowest minor trivial nit p3 p4",
    }.items()
    for word in words.split()
}
_ONLY_A_LIKELIHOOD = re.compile(r"\w+ (?:likelihood|probability|chance)\b", re.IGNORECASE)
_ANOTHER_LEVEL = re.compile(
    r"(?<!no )(?<!not )(?<!non-)(?<!not a )\b(?:HIGH\b|MEDIUM\b|\w+(?= (?:impact|severity|priority)\b)|\w+(?=\W*$))"
)
_NO_VALUE = (
    r"none|n/a|no|nothing(?: new| else| further)?|no (?:new |further )?(?:choice|decision)s?"
)
_FILLER = re.compile(rf"(?:{_NO_VALUE})(?:[.,;:)]| [(—–-]| beyond |$)|\W*$")


@dataclass(frozen=True)
class Headline:
    """A line that is about existing points."""

    point_ids: tuple[str, ...]
    stance: Stance | None
    rest: str
    """The line after the IDs."""
    remark: str = ""
    """What it says beside the verdict."""


def point_ids(text: str) -> list[str]:
    return [
        f"R{int(round_number)}-{int(number):02d}"
        for round_number, number in _POINT_ID.findall(text)
    ]


def without_lead_in(line: str) -> str:
    return _LEAD_IN.sub("", line, count=1).strip()


def without_bullet(line: str) -> str:
    return re.sub(r"^\s*[-*+•]\s+", "", line).strip()


def unwrapped(value: str) -> str:
    """Without emphasis or quotation marks around the whole of it."""
    return re.sub(r"^(\*\*|[`\"“])([^*`\"“”]+)(?:\*\*|[`\"”])$", r"\2", value.strip())


def read_locations(value: str) -> list[str]:
    """One claim, or several that were put on one line. Each must be judged by itself."""
    value = unwrapped(" ".join(value.split()))
    parts = re.split(r" ?(?:, and|,|;|&|\band\b) ?", value)
    if not all(re.fullmatch(rf"§? ?(?:{SECTION_NUMBER})", part) for part in parts):
        parts = re.split(r"(?:, and|,|;| &| and) ?(?=§)", value)
    return [part for part in parts if part]


def bare(text: str) -> str:
    """Without emphasis, quotation marks, brackets or emoji."""
    return " ".join(_ORNAMENT.sub("", text).split())


def read_headline(line: str) -> Headline | None:
    text = bare(without_lead_in(line))
    if reverse := re.fullmatch(rf"(\w+)\s*[:–—-]\s*({_ID})\.?", text, re.IGNORECASE):
        stance = _exact_stance(reverse[1])
        return Headline(tuple(point_ids(reverse[2])), stance, "") if stance else None
    match = _LEADING_IDS.match(text)
    if match is None:
        return None
    rest = text[match.end() :].strip()
    stance = read_stance(rest)
    remark = ""
    if stance and len(_clauses(rest)) > 1:
        remark = re.sub(rf"^\W*{stance}\W*|\W*{stance}\W*$", "", rest, flags=re.IGNORECASE).lstrip(
            ":–—- "
        )
    return Headline(tuple(point_ids(match["ids"])), stance, rest, remark)


def read_stance(text: str) -> Stance | None:
    """The verdict that `text` starts or ends with, unless it is hedged or contradicted."""
    text = bare(text).lower()
    clauses = [clause for clause in _clauses(text) if clause not in ("verdict", "status")]
    if not clauses:
        return None
    if re.fullmatch(_NOT_CLOSED, clauses[0]):
        return Stance.CONTESTED
    stances = {stance for clause in clauses if (stance := _exact_stance(clause))}
    last = [part for part in _SEPARATOR.split(text.rstrip(".! ")) if part][-1:]
    stance = _exact_stance(clauses[0]) or _exact_stance("".join(last))
    if stance is None or len(stances) > 1:
        return None
    if stance in (Stance.CONTESTED, Stance.ESCALATED):
        return stance
    before, _, after = (
        text.partition(stance.lower())
        if _exact_stance(clauses[0])
        else text.rpartition(stance.lower())
    )
    if stance.closes and (
        _DOUBT.search(after) or re.search(r"\b(?:as|be|not|yet|was|before)\W*$", before)
    ):
        return None
    neighbour = clauses[1:2] if _exact_stance(clauses[0]) else clauses[-2:-1]
    return None if _hedged(text, neighbour) else stance


def _clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE.split(text) if clause]


def _exact_stance(word: str) -> Stance | None:
    return Stance.__members__.get(word.strip().upper())


def _hedged(text: str, neighbours: list[str]) -> bool:
    return bool(_HEDGE_ANYWHERE.search(text)) or any(
        _HEDGE_NEXT.match(clause) for clause in neighbours
    )


def read_priority(text: str) -> Priority | None:
    words = re.findall(r"\w+", bare(text).lower().removeprefix("very "))
    return _PRIORITIES.get(words[0]) if words else None


def settle_priority(values: Sequence[str]) -> tuple[Priority, str | None]:
    """The priority that a point's PRIORITY lines give it, and why that is in doubt, if it is.

    "Low likelihood, high impact" must not pass for LOW, so the highest level named stands until a repair.
    """
    said = bare("; ".join(values))
    if not said:
        return Priority.MEDIUM, None
    first = None if _ONLY_A_LIKELIHOOD.match(said) else read_priority(said)
    # After a plain priority, "under high load" is a remark. Only a word that is set off as a level can contradict it.
    others = _ANOTHER_LEVEL.findall(said) if first else re.findall(r"\w+", said)[1:]
    named = [_PRIORITIES[word.lower()] for word in others if word.lower() in _PRIORITIES]
    highest = max([first or Priority.MEDIUM, *named], key=lambda priority: priority.rank)
    if highest is first:
        return highest, None
    return (
        highest,
        f'its priority, "{one_line(said, 60)}", is not one of HIGH, MEDIUM and LOW, alone',
    )


def says_something(value: str) -> bool:
    """False for the fillers that agents put in a field that does not apply."""
    return not _FILLER.match(bare(value).lower().lstrip("("))


def read_scope(text: str) -> Scope | None:
    word = re.match(r"\w*", bare(text).upper())
    return Scope.__members__.get(word[0]) if word else None


def read_depends(text: str) -> list[str]:
    return point_ids(text) + re.findall(r"#\d{1,5}\b", text)


def read_signal(text: str) -> SendSignal | None:
    # A question stands, whatever signal comes before it on its line.
    text = re.sub(r"^\W*(?:CONTINUE|APPROVED)\W+(?:(?:and|but) )?(?=DECISION_NEEDED)", "", text)
    if asked := re.match(
        r"[\W_]*decision[ _\\-]*needed[*_`\"”]*[\s:.–—-]*(?:\*\*\s)?(.*)", text, re.I | re.S
    ):
        return SendSignal(Signal.DECISION_NEEDED, asked[1].strip())
    text = bare(text).lower()
    first, *others = _clauses(text) or [""]
    if first == "continue":
        return SendSignal(Signal.CONTINUE)
    return (
        SendSignal(Signal.APPROVED)
        if first == "approved" and not _hedged(text, others[:1])
        else None
    )


def read_settled(text: str) -> Settle:
    source = re.search(rf"\(from {_ID}\)\.?$", text, re.IGNORECASE)
    return (
        Settle(text[: source.start()].strip(), point_ids(source[0])[0]) if source else Settle(text)
    )


def clean_title(line: str) -> str:
    """A new point's title, without heading marks, numbering or emphasis around the whole of it."""
    title = re.sub(r"^#+ ?| #+$", "", re.sub(r"[ \t]+", " ", line).strip())
    numbering = (
        rf"(?:[-*+•]\s+|[{_EMOJI}]+\s*|\(?\d{{1,3}}[.):]\s+|{_ID}\s*[:–—-]\s+|title:\s*"
        r"|(?:new )?(?:point|issue|finding)(?:\s*#?\d+\s*[:.–—-]|\s*:)\s*)"
    )
    for _ in range(4):
        title = re.sub(
            rf"^(\*\*)?{numbering}(?(1)(\*\*\s+)?)", _keep_open_bold, title, flags=re.IGNORECASE
        )
        title = re.sub(r"^(\*\*|[\"“])([^*\"“”]+)(?:\*\*|[\"”])$", r"\2", title).strip()
    return title


def _keep_open_bold(match: re.Match[str]) -> str:
    return "**" if match[1] and not match.groups()[-1] else ""
