"""Checks a spec's words for leftover notes, doubled words and requirements nobody can test."""

import re
from collections.abc import Iterator
from functools import cache

from drafthouse_tui.agents.rules.deleting import deletion_of
from drafthouse_tui.agents.rules.findings import Change, DocumentCheck, Finding
from drafthouse_tui.agents.rules.prose import (
    Prose,
    leave_a_quotation_open,
    quotation_marks_in,
    span_of,
)
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span

# Notes left in the text

_MARKER = re.compile(r"(?<![\w/.'‘-])(?:TODO|TBD|FIXME)(?![\w/'’-]|\.\w)")
# The colon of "TODO:" or "**TODO(ann)**:".
_COLON_OF_LABEL = re.compile(r"[*_]*+(?:\([\w@#. -]+\))?[*_]*[:：]")
_OTHER_TASK_STATES = re.compile(r"\b(?:DOING|DONE|IN[_ ]PROGRESS)\b")
_MID_SENTENCE = re.compile(r"[a-z] [*_]*$")
# The words before and after a marker that show it to be spoken of, and not used.
_SPOKEN_OF_BEFORE = re.compile(
    r"\b(?:an?|the|each|every|any|no|one|as|like|word|called|named|of|their|your"
    r"|TODO,?|TBD,?|FIXME,?|and|or)\s+[*_]*$",
    re.IGNORECASE,
)
_SPOKEN_OF_AFTER = re.compile(
    r"[*_]*,?\s+(?:(?:and|or|means|stands|is|are|apps?|lists?|items?|markers?|comments?|notes?"
    r"|entries|tags?|files?|states?|status|columns?|left)\b"
    r"|TODO|TBD|FIXME|\([A-Z]\w+[ -][A-Za-z]+)"
)
_LEAD_FOR_A_MARKER = 12
# A shorter note, such as "(TBD)", says too little to be quoted without its sentence.
_SHORTEST_QUOTED_NOTE = 13

# Doubled words

# Only words that are never right twice running. "That that" can be, and so can any preposition:
# "it is on on Mondays".
_MAYBE_DOUBLED = re.compile(
    r"(?<![\w'’/.-])"
    r"(?P<first>the|an?|of|to|and|be|is|are|was|were|has|have|should|must|we|they|its|their|if"
    r"|when|than)"
    r"(?:[^\S\n]*+\n[^\S\n]*+|[^\S\n]++)(?=(?P<second>\w+)(?![\w'’/-]|\.\w))",
    re.IGNORECASE,
)
_TAKES_AN_INFINITIVE = re.compile(
    r"\b(?:wants?|needs?|ha(?:s|ve)|able|in order|how|is|are|tr(?:y|ies))\s+$"
)
_TAKES_OF = re.compile(
    r"\b(?:think|thought|know|aware|heard?|speak|care|dispose|made|part|charge)\w*\s+$"
)
_NAMES_AN_OPERATOR = re.compile(r"\b(?:logical|bitwise|boolean|an|the)\s+$")
_OPENS_A_CLAUSE = re.compile(r"\b(?:what|whatever|where|who|which|how|whichever)\b", re.IGNORECASE)
_LEAD_FOR_A_DOUBLED_WORD = 20

# Requirements with no measure

_LIST_MARK = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_FIGURE = re.compile(
    r"\d|\b(?:(?:milli|micro)?seconds?|minutes?|hours?|percent|nines|concretely|that is|meaning)\b",
    re.IGNORECASE,
)
_QUALITY = (
    r"(?:fast|quick|speedy|performant|scalable|efficient|responsive|reliable|robust|intuitive"
    r"|user[- ]friendly|easy[ ]to[ ]use|highly[ ]available|lightweight|low[- ]latency)"
)
_UNMEASURABLE = re.compile(
    rf"""
    \b(?:must|shall|should|needs?[ ]to|ha(?:s|ve)[ ]to)\s+
    (?: be\s+ (?:(?:very|really|highly|reasonably|sufficiently|extremely)\s+)? {_QUALITY}
      | be\s+as\s+ {_QUALITY} \s+as\s+possible
      | (?:scale|perform)\s+well
      | (?:respond|load)\s+quickly
    )
    (?: (?:,|,?[ ]and)\s+ {_QUALITY} )*
    (?:\s+enough)?
    (?= \s* (?: [.;!|] | \n[ \t]*(?:\n|[-*+][ ]) | \Z ) )     # and the sentence says no more
    """,
    re.IGNORECASE | re.VERBOSE,
)
# "..., which should be fast" expects something of a design, and requires nothing.
_LEAD_OF_A_PREDICTION = re.compile(
    r"\b(?:which|that|this|so(?: \w+){1,3}|therefore|thus|hence|probably|hopefully"
    r"|in practice,? \w+)\s+$",
    re.IGNORECASE,
)
_SHORT_SUBJECT = re.compile(r"(?:[\w*`'’-]+\s+){1,4}")


def _notes(prose: Prose) -> Iterator[Finding]:
    markers = [span_of(match) for match in prose.matches(_MARKER)]
    markers = [marker for marker in markers if not prose.in_heading(marker.start)]
    # A link that is called just "TODO" leads to a list of that name.
    labels = {link.label for link in prose.links}
    markers = [marker for marker in markers if marker not in labels]
    terms = {prose.source(marker) for marker in markers if _is_a_term(prose, marker)}
    if _OTHER_TASK_STATES.search(prose.text):
        terms.add("TODO")
    for marker in markers:
        # Where the spec has the word as a term of its own, only a note in brackets is surely one.
        if bracketed := _bracketed(prose, marker):
            yield _finding_of_note(prose, marker, bracketed, removable=True)
        elif prose.source(marker) not in terms and not _is_asked_about(prose, marker):
            note = _rest_of_sentence(prose, marker)
            removable = note is not None and prose.ends_its_block(note)
            yield _finding_of_note(prose, marker, note, removable=removable)


def _finding_of_note(prose: Prose, marker: Span, note: Span | None, *, removable: bool) -> Finding:
    """Report a marker. `note` is None where it only stands in for a word of its sentence."""
    if note and note.end - note.start >= _SHORTEST_QUOTED_NOTE:
        quote = note
    else:
        quote = prose.sentence_at(marker)
    deletion = deletion_of(prose, note) if note and removable else None
    return Finding(quote, prose.excerpt(quote), remedies=(deletion,), slot=note or marker)


def _rest_of_sentence(prose: Prose, marker: Span) -> Span | None:
    """Return the note that the marker opens, if it is a label or the first word of its sentence."""
    sentence = prose.sentence_at(marker)
    lead = prose.text[sentence.start : marker.start]
    if lead.strip("*_ >\n") and not _is_a_label(prose, marker):
        return None
    before = prose.text[max(0, marker.start - len("**")) : marker.start]
    emphasis = len(before) - len(before.rstrip("*_"))
    return Span(marker.start - emphasis, sentence.end)


def _is_a_label(prose: Prose, marker: Span) -> bool:
    return bool(_COLON_OF_LABEL.match(prose.text, marker.end))


def _is_a_term(prose: Prose, marker: Span) -> bool:
    """Return whether it is used as in "the TODO list" or "cards start in TODO"."""
    if _is_a_label(prose, marker) or _bracketed(prose, marker):
        return False
    sentence = prose.sentence_at(marker)
    lead = prose.text[sentence.start : marker.start]
    # Only TBD stands in for a word of a sentence.
    if prose.source(marker) != "TBD" and _MID_SENTENCE.search(lead):
        return True
    if _SPOKEN_OF_BEFORE.search(lead[-_LEAD_FOR_A_MARKER:]):
        return True
    return bool(_SPOKEN_OF_AFTER.match(prose.text, marker.end, sentence.end))


def _is_asked_about(prose: Prose, marker: Span) -> bool:
    sentence = prose.sentence_at(marker)
    is_question = prose.text.endswith("?", sentence.start, sentence.end)
    return is_question and marker.start > sentence.start and not _is_a_label(prose, marker)


def _bracketed(prose: Prose, marker: Span) -> Span | None:
    """Return the whole of "[TODO: ...]" or "(TBD)", unless it is the text of a link."""
    if not prose.text.endswith(("(", "["), 0, marker.start):
        return None
    opener = marker.start - 1
    closer = prose.closing_bracket(opener)
    if closer is None or prose.text.startswith(("(", "["), closer + 1):
        return None
    return Span(opener, closer + 1)


def _doubled_words(prose: Prose) -> Iterator[Finding]:
    for match in _MAYBE_DOUBLED.finditer(prose.text):
        first = match["first"]
        second = match["second"]
        if second != first.lower() or match.end() >= prose.block_at(match.start()).end:
            continue
        both = Span(match.start(), match.end("second"))
        lead = prose.text[prose.sentence_at(both).start : both.start]
        if not _may_be_meant(first, lead):
            deletion = Change(Span(match.end("first"), both.end), "")
            yield Finding(both, f'"{first} {second}"', remedies=(deletion,))


def _may_be_meant(word: str, lead: str) -> bool:
    """Return whether the word can be right twice running, after this start of its sentence."""
    if word != word.lower():
        # Capitals make it a name, unless it has them only for starting the sentence.
        starts_sentence = not lead.strip("*_#> \n")
        return not starts_sentence or (word.isupper() and len(word) > 1)
    if leave_a_quotation_open(quotation_marks_in(lead)):
        return True
    last_words = lead[-_LEAD_FOR_A_DOUBLED_WORD:]
    if word == "to":
        return not _TAKES_AN_INFINITIVE.search(last_words)
    if word == "of":
        return bool(_TAKES_OF.search(last_words))
    if word in ("and", "if"):
        return bool(_NAMES_AN_OPERATOR.search(last_words))
    if word in ("is", "are", "was", "were", "has", "have"):
        # As in "what it is is a queue".
        return bool(_OPENS_A_CLAUSE.search(lead))
    return False


def _unmeasurable(prose: Prose) -> Iterator[Finding]:
    @cache
    def last_figure_near(paragraph: Span) -> int:
        stretch = _with_list_below(prose, paragraph)
        figures = _FIGURE.finditer(prose.document.text, stretch.start, stretch.end)
        return max((figure.start() for figure in figures), default=-1)

    for match in prose.matches(_UNMEASURABLE):
        sentence = prose.sentence_at(span_of(match))
        paragraph = prose.block_at(sentence.start)
        is_quoted = prose.text.startswith(">", paragraph.start)
        # A figure in the rest of the paragraph, or in a list under it, may well be the measure.
        may_have_measure = last_figure_near(paragraph) >= sentence.start
        if may_have_measure or is_quoted or prose.in_heading(sentence.start):
            continue
        subject = prose.source(Span(sentence.start, match.start()))
        if match[0].lower().startswith("should") and _LEAD_OF_A_PREDICTION.search(subject):
            continue
        says_only_this = _SHORT_SUBJECT.fullmatch(subject)
        leads_an_item = _is_list_item(prose, paragraph) and not prose.ends_its_block(sentence)
        deletion = None
        if says_only_this and not leads_an_item:
            deletion = deletion_of(prose, sentence)
        yield Finding(sentence, prose.excerpt(sentence), remedies=(deletion,), slot=sentence)


def _with_list_below(prose: Prose, paragraph: Span) -> Span:
    following = prose.block_at(min(paragraph.end + 1, len(prose.text) - 1))
    if _is_list_item(prose, following) and not _is_list_item(prose, paragraph):
        return Span(paragraph.start, following.end)
    return paragraph


def _is_list_item(prose: Prose, block: Span) -> bool:
    return bool(_LIST_MARK.match(prose.text, block.start))


NOTES = DocumentCheck(
    title="TODO or TBD left in the text",
    priority=Priority.MEDIUM,
    harm="Whoever builds from the spec has to guess what belongs here.",
    find=_notes,
    question="What belongs in place of the note?",
    options=("Delete the note",),
)
DOUBLED_WORDS = DocumentCheck(
    title="Doubled word",
    priority=Priority.LOW,
    harm="A reader stumbles, and wonders whether another word was meant.",
    find=_doubled_words,
)
UNMEASURABLE = DocumentCheck(
    title="Requirement with no measure",
    priority=Priority.LOW,
    harm="No figure stands beside it, so no test can show that it is met.",
    find=_unmeasurable,
    question="What is the target?",
    options=("Delete the requirement",),
)
