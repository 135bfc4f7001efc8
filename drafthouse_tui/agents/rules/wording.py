"""Checks on words: notes left in the text, doubled words, and requirements that nobody can test."""

import re
from collections.abc import Iterator

from drafthouse_tui.agents.rules.findings import Change, Check, Finding
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span
from drafthouse_tui.text import one_line

_MARKER = re.compile(r"(?<![\w/.'‘-])(TODO|TBD|FIXME)(?![\w/'’-]|\.\w)")
_LABEL = re.compile(r"[*_]*(?:\([\w@#. -]+\))?[*_]*[:：]")
_OTHER_STATES = re.compile(r"\b(?:DOING|DONE|IN[_ ]PROGRESS)\b")
_SPOKEN_OF_BEFORE = re.compile(
    r"\b(?:an?|the|each|every|any|no|one|as|like|word|called|named|of|their|your|TODO,?|TBD,?|FIXME,?|and|or)\s+[*_]*$",
    re.IGNORECASE,
)
_SPOKEN_OF_AFTER = re.compile(
    r"[*_]*,?\s+(?:(?:and|or|means|stands|is|are|apps?|lists?|items?|markers?|comments?|notes?|entries|tags?|files?"
    r"|states?|status|columns?|left)\b|TODO|TBD|FIXME|\([A-Z]\w+[ -][A-Za-z]+)",
)

# Only words that are never right twice running. "That that" can be, and so can any preposition: "it is on on Mondays".
_DOUBLED = re.compile(
    r"(?<![\w'’/.-])(the|an?|of|to|and|be|is|are|was|were|has|have|should|must|we|they|its|their|if|when|than)"
    r"(?:[ \t]+|[ \t]*\n[ \t]*)(?=(\w+)(?![\w'’/-]|\.\w))",
    re.IGNORECASE,
)
_TAKES_AN_INFINITIVE = re.compile(
    r"\b(?:wants?|needs?|ha(?:s|ve)|able|in order|how|is|are|tr(?:y|ies))\s+$"
)
_STRANDS_OF = re.compile(
    r"\b(?:think|thought|know|aware|heard?|speak|care|dispose|made|part|charge)\w*\s+$"
)
_CLAUSE_ENDS_IN_VERB = re.compile(
    r"\b(?:what|whatever|where|who|which|how|whichever)\b", re.IGNORECASE
)

_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_FIGURE = re.compile(
    r"\d|\b(?:(?:milli|micro)?seconds?|minutes?|hours?|percent|nines|concretely|that is|meaning)\b",
    re.I,
)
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
    matches = [match for match in prose.matches(_MARKER) if not prose.in_heading(match.start())]
    terms = {match[1] for match in matches if _is_a_term(prose, match)}
    if _OTHER_STATES.search(prose.text):
        terms.add("TODO")
    for match in matches:
        marker = Span(*match.span())
        text = prose.text
        sentence = prose.sentence_at(marker)
        note = _bracketed(prose, marker)
        # Where the spec uses the word as a term of its own, only a note in brackets is surely a note.
        if note is None and (match[1] in terms or _is_asked_about(prose, marker, sentence)):
            continue
        removable = note is not None
        if note is None and (
            _LABEL.match(text, marker.end)
            or not text[sentence.start : marker.start].strip("*_ >\n")
        ):
            note = Span(marker.start - _emphasis_before(text, marker.start), sentence.end)
            removable = prose.ends_its_block(note)
        quote = note if note and note.end - note.start > 12 else sentence
        remedy = Change(prose.removal(note), "") if note and removable else None
        yield Finding(
            quote, f'"{one_line(prose.source(quote), 100)}"', (remedy,), slot=note or marker
        )


def _is_a_term(prose: Prose, match: re.Match[str]) -> bool:
    """As in "the TODO list" and "cards start in TODO". Only TBD stands in for a word of a sentence."""
    text = prose.text
    sentence = prose.sentence_at(Span(*match.span()))
    if _LABEL.match(text, match.end()) or _bracketed(prose, Span(*match.span())):
        return False
    lead = text[sentence.start : match.start()]
    in_a_sentence = match[1] != "TBD" and bool(re.search(r"[a-z] [*_]*$", lead))
    return in_a_sentence or bool(
        _SPOKEN_OF_BEFORE.search(lead[-12:])
        or _SPOKEN_OF_AFTER.match(text, match.end(), sentence.end)
    )


def _is_asked_about(prose: Prose, marker: Span, sentence: Span) -> bool:
    is_question = prose.text[sentence.end - 1 : sentence.end] == "?"
    return (
        is_question and not _LABEL.match(prose.text, marker.end) and marker.start > sentence.start
    )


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
        first = match[1]
        second = match[2]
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
    if word == "to":
        return not _TAKES_AN_INFINITIVE.search(lead[-20:])
    if word == "of":
        return bool(_STRANDS_OF.search(lead[-20:]))
    if word in ("and", "if"):
        return bool(re.search(r"\b(?:logical|bitwise|boolean|an|the)\s+$", lead[-20:]))
    return word in ("is", "are", "was", "were", "has", "have") and bool(
        _CLAUSE_ENDS_IN_VERB.search(lead)
    )


def _unmeasurable(prose: Prose) -> Iterator[Finding]:
    for match in prose.matches(_UNMEASURABLE):
        sentence = prose.sentence_at(Span(*match.span()))
        # A figure in the rest of the paragraph, or in a list under it, may well be the measure.
        paragraph = prose.block_at(sentence.start)
        following = prose.block_at(min(paragraph.end + 1, len(prose.text) - 1))
        is_item = bool(_ITEM.match(prose.text, paragraph.start))
        end = (
            following.end
            if not is_item and _ITEM.match(prose.text, following.start)
            else paragraph.end
        )
        is_quoted = prose.text.startswith(">", paragraph.start)
        if (
            _FIGURE.search(prose.document.text, sentence.start, end)
            or is_quoted
            or prose.in_heading(sentence.start)
        ):
            continue
        says_only_this = re.fullmatch(
            r"(?:[\w*`'’-]+\s+){1,4}", prose.source(Span(sentence.start, match.start()))
        )
        removable = says_only_this and (prose.ends_its_block(sentence) or not is_item)
        remedy = Change(prose.removal(sentence), "") if removable else None
        yield Finding(
            sentence, f'"{one_line(prose.source(sentence), 100)}"', (remedy,), slot=sentence
        )


NOTES = Check(
    "TODO or TBD left in the text",
    Priority.MEDIUM,
    "Whoever builds from the spec has to guess what belongs here.",
    _notes,
    question="Only the author knows what belongs here.",
    options=("Delete the note",),
)
DOUBLED_WORDS = Check(
    "Doubled word",
    Priority.LOW,
    "A reader stumbles, and wonders whether another word was meant.",
    _doubled_words,
)
UNMEASURABLE = Check(
    "Requirement with no measure",
    Priority.LOW,
    "No figure stands beside it, so no test can show that it is met.",
    _unmeasurable,
    question="Only the author can set the target.",
    options=("Delete the requirement",),
)
