"""Checks on words: notes left in the text, doubled words, and requirements that nobody can test."""

import re
from collections.abc import Iterator

from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.text import one_line

_MARKER = re.compile(r"(?<![\w/.'‘-])(TODO|TBD|FIXME)(?![\w/'’-]|\.\w)")
_SPOKEN_OF_BEFORE = re.compile(
    r"\b(?:an?|the|each|every|any|no|one|as|like|word|called|named|of|their|your|TODO,?|TBD,?|FIXME,?|and|or)\s+[*_]*$",
    re.IGNORECASE,
)
_SPOKEN_OF_AFTER = re.compile(
    r"[*_]*,?\s+(?:(?:and|or|means|stands|is|are|apps?|lists?|items?|markers?|comments?|notes?|entries|tags?|files?"
    r"|states?|status|columns?|left)\b|TODO|TBD|FIXME|\([A-Z]\w+[ -][A-Za-z]+)",
)

# Only words that are never right twice running; "that that" and "had had" can be.
_DOUBLED = re.compile(
    r"(?<![\w'’/.-])(the|an?|to|of|and|or|for|with|from|by|be|is|are|was|were|will|should|must|not|it|we|this|in|on"
    r"|as|at|if|when|which|has|have|can|into|than|they|its|their|each)"
    r"(?:[ \t]+|[ \t]*\n[ \t]*)(?=(\w+)(?![\w'’/-]|\.\w))",
    re.IGNORECASE,
)
_PREPOSITIONS = ("in", "on", "to", "for", "with", "from", "by", "at", "of", "as", "into")
# "The host it connects to to fetch it."
_STRANDS_A_PREPOSITION = re.compile(r"\w\s+(?:it|they|we|you|that|which|what|whom?)(?:\s+\w+){1,3}\s+$")
# "Users log in in the morning."
_TAKES_A_PARTICLE = re.compile(
    r"\b(?:(?:log|sign|opt|check|turn|switch|fill|plug|buil|pass|bring|come|kick|pull|swap|lock|dial|mov|go|carr|rel"
    r"|depend|work|act|run|focus|agree|listen|sen|writ|wait|read|pu|tak|hand|hold|join|merg|link|compil|bak"
    r"|later|early|from now|and so)\w*)\s+(?:(?:it|them)\s+)?$",
    re.IGNORECASE,
)
_CLAUSE_ENDS_IN_VERB = re.compile(r"\b(?:what|whatever|where|who|which|how|whichever)\b", re.IGNORECASE)

_QUALITY = (
    r"fast|quick|speedy|performant|scalable|efficient|responsive|reliable|robust|intuitive|user[- ]friendly"
    r"|easy to use|highly available|lightweight|low[- ]latency"
)
_UNMEASURABLE = re.compile(
    r"\b(?:must|shall|should|needs? to|ha(?:s|ve) to)\s+(?:"
    rf"be\s+(?:(?:very|really|highly|reasonably|sufficiently|extremely)\s+)?(?:{_QUALITY})"
    rf"|be\s+as\s+(?:{_QUALITY})\s+as\s+possible|(?:scale|perform)\s+well|(?:respond|load)\s+quickly)"
    rf"(?:(?:,|,? and)\s+(?:{_QUALITY}))*(?:\s+enough)?(?=\s*(?:[.;!|]|\n[ \t]*(?:\n|[-*+] )|\Z))",
    re.IGNORECASE,
)


def _notes(prose: Prose) -> Iterator[Finding]:
    for match in prose.matches(_MARKER):
        marker, text = Span(*match.span()), prose.text
        sentence = prose.sentence_at(marker)
        labelled = re.match(r"[*_]*(?:\([\w@#. -]+\))?[*_]*:", text[marker.end : sentence.end + 1])
        spoken_of = _SPOKEN_OF_BEFORE.search(text, max(sentence.start, marker.start - 12), marker.start) or (
            _SPOKEN_OF_AFTER.match(text, marker.end, sentence.end)
        )
        asked_about = text[sentence.end - 1 : sentence.end] == "?" and text[marker.start - 1 : marker.start] == " "
        if ((spoken_of or asked_about) and not labelled) or prose.in_heading(marker.start):
            continue
        if note := _bracketed(prose, marker):
            whole = note
        elif labelled or not text[sentence.start : marker.start].strip("*_ >\n"):
            note = whole = Span(marker.start - _emphasis_before(text, marker.start), sentence.end)
        else:
            note, whole = marker, sentence
        quote = whole if whole.end - whole.start > 12 else sentence
        problem = f'"{one_line(prose.source(quote), 100)}"'
        yield Finding(quote, problem, (Change(prose.removal(whole), ""),), slot=note)


def _emphasis_before(text: str, offset: int) -> int:
    lead = text[max(0, offset - 2) : offset]
    return len(lead) - len(lead.rstrip("*_"))


def _bracketed(prose: Prose, marker: Span) -> Span | None:
    """The whole of "[TODO: ...]" or "(TBD)"."""
    opener = prose.text[marker.start - 1 : marker.start]
    closer = {"[": "]", "(": ")"}.get(opener)
    if closer is None:
        return None
    depth = 1
    for offset in range(marker.end, prose.block_at(marker.start).end):
        depth += (prose.text[offset] == opener) - (prose.text[offset] == closer)
        if depth == 0:
            is_link = prose.text[offset + 1 : offset + 2] in ("(", "[")
            return None if is_link else Span(marker.start - 1, offset + 1)
    return None


def _doubled_words(prose: Prose) -> Iterator[Finding]:
    for match in _DOUBLED.finditer(prose.text):
        first, second = match[1], match[2]
        if second != first.lower() or match.end() >= prose.block_at(match.start()).end:
            continue
        span = Span(match.start(), match.end(2))
        lead = prose.text[prose.sentence_at(span).start : span.start]
        if _may_be_meant(first, lead):
            continue
        yield Finding(span, f'"{first} {second}"', (Change(Span(match.end(1), match.end(2)), ""),))


def _may_be_meant(word: str, lead: str) -> bool:
    if word != word.lower():
        return bool(lead.strip("*_#> \n")) or (word.isupper() and len(word) > 1)
    if lead.count('"') % 2 or lead.count("“") > lead.count("”"):
        return True
    if word in _PREPOSITIONS:
        particle = word in ("in", "on") and _TAKES_A_PARTICLE.search(lead[-40:])
        return bool(particle or _STRANDS_A_PREPOSITION.search(lead[-60:]))
    if word in ("it", "this"):
        # "If you need it it is there" lacks only a comma.
        return bool(re.search(r"\b(?:if|when|once|after|before|without|to)\s+\w+", lead, re.IGNORECASE))
    return word in ("is", "are", "was", "were", "has", "have", "can") and bool(_CLAUSE_ENDS_IN_VERB.search(lead))


def _unmeasurable(prose: Prose) -> Iterator[Finding]:
    for match in prose.matches(_UNMEASURABLE):
        sentence = prose.sentence_at(Span(*match.span()))
        # A figure in this sentence or the next may well be the measure.
        block_end = prose.block_at(sentence.start).end
        following = prose.sentence_at(Span(sentence.start, min(sentence.end + 2, block_end)))
        if re.search(r"\d", prose.source(following)) or prose.in_heading(sentence.start):
            continue
        problem = f'"{one_line(prose.source(sentence), 100)}"'
        yield Finding(sentence, problem, (Change(prose.removal(sentence), ""),), slot=sentence)


NOTES = Check(
    "TODO or TBD left in the text",
    Priority.MEDIUM,
    "Whoever builds from the spec has to guess what belongs here.",
    _notes,
    question="Only the author knows what belongs here.",
    options=("Delete the note (with its sentence, if it is part of one)",),
)
DOUBLED_WORDS = Check(
    "Doubled word", Priority.LOW, "A reader stumbles, and wonders whether another word was meant.", _doubled_words
)
UNMEASURABLE = Check(
    "Requirement with no measure",
    Priority.LOW,
    "No figure stands beside it, so no test can show that it is met.",
    _unmeasurable,
    question="Only the author can set the target.",
    options=("Delete the requirement",),
)
