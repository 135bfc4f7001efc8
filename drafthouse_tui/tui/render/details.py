"""Lays out what stands under an entry's headline: its words, its facts and its edits.

Beside the Spec pane, which marks each quote and shows each change in place, details are *brief*:
they only point to those.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.joined import NAME_LINE_START
from drafthouse_tui.spec.reading.read import read_speech
from drafthouse_tui.spec.splices import shared_prefix
from drafthouse_tui.text import count, one_line, visible
from drafthouse_tui.tui.documents import short_location
from drafthouse_tui.tui.render.blocks.layout import BlockLayout
from drafthouse_tui.tui.render.blocks.parts import Styler
from drafthouse_tui.tui.render.rows import Row, hanging, shortened, styled, with_code, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.facts import Fact, FactKind

# The edits of an entry beyond this many are only counted.
_EDITS_SHOWN = 12
_ALARMING_FACTS = (
    FactKind.NOT_PROVEN,
    FactKind.HELD_BACK,
    FactKind.NOT_GROUNDED,
    FactKind.CITATION_NOT_FOUND,
    FactKind.FLAGGED,
    FactKind.FAULT,
    FactKind.WHY,
    FactKind.TAKES_BACK,
)
_FACTS_TO_WEIGH = (
    FactKind.DECIDES,
    FactKind.ASKS_FOR,
    FactKind.PROPOSED_FIX,
    FactKind.PROPOSED_DISMISSAL,
    FactKind.PROPOSED_DEFERRAL,
)
_FACTS_ABOUT_THE_WORDS = (FactKind.CITED_CODE, FactKind.CITATION_NOT_FOUND)
_LONGEST_BRIEF_QUOTE = 100
_LONGEST_BRIEF_CHANGE = 160
_LONGEST_OPENING = 50
_CONTEXT_WORDS = 3
# A break between paragraphs or list items counts as a word. Other line breaks are only wrapping.
_WORD = re.compile(r"\S+|\n(?=[ \t]*(?:\n|[-*+] |\d+\. ))")
_NAME_LINE_MARK = NAME_LINE_START[0]
_UP_TO_A_DOCUMENT = re.compile(rf"\A.*{_NAME_LINE_MARK}[^\n]*\n", re.DOTALL)
_SPACED_BREAK = re.compile(r" ?\n\s*")
_SENTENCE_END = re.compile(r"[.!?\n][\"'”)*_]*\Z")


class _Difference(NamedTuple):
    """Holds the words that an edit changed, and a few of the same sentence on each side."""

    before: str
    removed: str
    added: str
    after: str


class _PlacedDifference(NamedTuple):
    """Holds a difference, and the location of the section that it is in."""

    section: str
    difference: _Difference


def entry_details(
    entry: Entry,
    width: int,
    palette: Palette,
    *,
    with_edits: bool = True,
    brief: bool = False,
    names_documents: bool = False,
) -> list[Row]:
    """Return the rows under an entry's headline. With `names_documents`, each place has its own."""
    wording = describe(entry)
    event = entry.event
    body = speech_rows(wording.body, width, palette)
    facts = []
    if brief and names_documents and isinstance(event, ev.Raised) and _is_marked(event):
        facts += place_rows(event.location, width, palette, names_document=True)
    for fact in _brief_facts(entry) if brief else wording.facts:
        if fact.kind is FactKind.QUOTE:
            facts += _quote_rows(fact.text, width, palette, brief=brief and _is_marked(event))
        elif fact.kind in _FACTS_ABOUT_THE_WORDS:
            body += _fact_rows(fact, width, palette)
        else:
            facts += _fact_rows(fact, width, palette)
    if with_edits and isinstance(event, ev.Change):
        facts += _change_rows(event, width, palette, brief=brief, names_documents=names_documents)
    # A new point or a question is about a passage, which has to be read first.
    if isinstance(event, ev.Raised | ev.Asked):
        return facts + body
    return body + facts


def brief_text(entry: Entry) -> str:
    """Return an entry's verb and the words of its brief details, for a search to look through."""
    wording = describe(entry)
    words = [wording.verb, wording.body]
    words += [fact.text for fact in _brief_facts(entry)]
    if isinstance(entry.event, ev.Change):
        for _, difference in islice(_differences(entry.event), _EDITS_SHOWN):
            words += [_short_or_counted(difference.removed), _short_or_counted(difference.added)]
    return " ".join(words)


def speech_rows(text: str, width: int, palette: Palette) -> list[Row]:
    """Return what an agent or the person wrote, rendered as Markdown."""
    if not text:
        return []
    parts = Styler(palette).parts(read_speech(visible(text)).nodes)
    return BlockLayout(palette).rows(parts, width)


def place_rows(location: str, width: int, palette: Palette, *, names_document: bool) -> list[Row]:
    """Return the line that says which section the rows below it are about, if it has a name."""
    place = short_location(location, names_document=names_document)
    return wrapped(with_code(f"In {place}:", palette, palette.muted), width) if place else []


def proposed_edit_rows(old: str, new: str, width: int, palette: Palette) -> list[Row]:
    """Return an edit that has not been made yet, as briefly as an entry would show it."""
    return _edit_rows(_difference_between(old, new), width, palette, brief=True)


def _brief_facts(entry: Entry) -> list[Fact]:
    """Return an entry's facts, without a place that its quote or its edits show as well."""
    event = entry.event
    repeated = None
    if _is_marked(event):
        repeated = FactKind.LOCATION
    elif isinstance(event, ev.FixAttempt) and event.proven and event.edits:
        repeated = FactKind.EVIDENCE
    elif isinstance(event, ev.Edited):
        repeated = FactKind.SECTIONS
    return [fact for fact in describe(entry).facts if fact.kind is not repeated]


def _is_marked(event: ev.BaseEvent) -> bool:
    """Tell whether the event raises a point whose quotes were all found in the spec."""
    return isinstance(event, ev.Raised) and event.grounded and bool(event.quotes)


def _quote_rows(quote: str, width: int, palette: Palette, *, brief: bool) -> list[Row]:
    style = palette.muted + Style(italic=True)
    words = with_code(one_line(quote), palette, style)
    if brief:
        words = shortened(words, _LONGEST_BRIEF_QUOTE)
    return wrapped(styled(("“", style)) + words + styled(("”", style)), width)


def _fact_rows(fact: Fact, width: int, palette: Palette) -> list[Row]:
    text = one_line(fact.text)
    if fact.kind is FactKind.OPTION:
        number = styled((f"{fact.number} ", palette.warning + palette.bold))
        return hanging(number, with_code(text, palette), width)
    if fact.kind in _FACTS_TO_WEIGH:
        label = styled((f"{fact.label}: ", palette.code))
        return wrapped(label + with_code(text, palette), width)
    style = palette.warning if fact.kind in _ALARMING_FACTS else palette.muted
    return wrapped(with_code(f"{fact.label}: {text}", palette, style), width)


def _change_rows(
    change: ev.Change, width: int, palette: Palette, *, brief: bool, names_documents: bool
) -> list[Row]:
    """Return a change's edits, under the name of each section that they are in."""
    rows = []
    shown = islice(_differences(change), _EDITS_SHOWN)
    for section, in_section in groupby(shown, lambda placed: placed.section):
        rows += place_rows(section, width, palette, names_document=names_documents)
        for _, difference in in_section:
            rows += _edit_rows(difference, width, palette, brief=brief)
    total = len(hunks_of(change.diff) if _is_draft(change) else change.edits)
    hidden = total - _EDITS_SHOWN
    if hidden > 0:
        rows += wrapped(styled((f"and {count(hidden, 'more edit')}", palette.muted)), width)
    return rows


def _edit_rows(difference: _Difference, width: int, palette: Palette, *, brief: bool) -> list[Row]:
    sides = (("− ", difference.removed, palette.bad), ("+ ", difference.added, palette.good))
    rows = []
    for sign, words, style in sides:
        if not words:
            continue
        shown = _short_or_counted(words) if brief else words
        parts = [(shown, style)]
        if shown == words:
            parts = [(difference.before, palette.muted), *parts, (difference.after, palette.muted)]
        line = Text(" ").join(styled((text, tone)) for text, tone in parts if text)
        rows += hanging(styled((sign, style)), line, width)
    return rows


def _short_or_counted(words: str) -> str:
    """Return changed words as they are, or their opening and number if they would fill a pane."""
    if len(words) <= _LONGEST_BRIEF_CHANGE:
        return words
    first_line = words.partition("\n")[0]
    opening = shortened(styled(first_line), _LONGEST_OPENING).plain.rstrip(".…")
    return f"{opening}… ({count(len(words.split()), 'word')})"


def _is_draft(change: ev.Change) -> bool:
    return isinstance(change, ev.Edited) and change.draft is not None


def _differences(change: ev.Change) -> Iterator[_PlacedDifference]:
    if _is_draft(change):
        # A draft's edits may add or rename whole documents, and its diff goes by document.
        for hunk in hunks_of(change.diff):
            yield _PlacedDifference(hunk.section, _difference_between(hunk.old, hunk.new))
    else:
        for edit in change.edits:
            yield _PlacedDifference(edit.section, _difference(edit))


def _difference(edit: AppliedEdit) -> _Difference:
    # The text on either side may reach into the line that names a document.
    before = _UP_TO_A_DOCUMENT.sub("", edit.text_before)
    after = edit.text_after.partition(_NAME_LINE_MARK)[0]
    return _difference_between(before + edit.old + after, before + edit.new + after)


def _difference_between(old_text: str, new_text: str) -> _Difference:
    old = _WORD.findall(old_text)
    new = _WORD.findall(new_text)
    same_at_start = shared_prefix(old, new)
    same_at_end = shared_prefix(old[same_at_start:][::-1], new[same_at_start:][::-1])
    if same_at_start + same_at_end == min(len(old), len(new)):
        longer = max(old, new, key=len)
        shift = _words_borrowed(longer, same_at_start, len(longer) - same_at_end)
        same_at_start -= shift
        same_at_end += shift
    removed = old[same_at_start : len(old) - same_at_end]
    added = new[same_at_start : len(new) - same_at_end]
    ends_sentence = any(_SENTENCE_END.search(words[-1]) for words in (removed, added) if words)
    return _Difference(
        before=_context_before(old[:same_at_start]),
        removed=_joined(removed),
        added=_joined(added),
        after="" if ends_sentence else _context_after(old[len(old) - same_at_end :]),
    )


def _words_borrowed(words: list[str], start: int, end: int) -> int:
    """Return how far back a run of added or removed words must move, to end with its own line.

    A new list item opens with the same mark as the next one. So a comparison from the start takes
    its mark for an old one, and the next item's for new.
    """
    run = words[start:end]
    if "\n" not in run:
        return 0
    borrowed = run[::-1].index("\n")
    is_repeated = (
        borrowed <= start and words[start - borrowed : start] == words[end - borrowed : end]
    )
    return borrowed if is_repeated else 0


def _context_before(words: list[str]) -> str:
    """Return the last few words, as far back as the start of their sentence."""
    nearest_first = takewhile(_is_whole, reversed(words[-_CONTEXT_WORDS:]))
    kept = list(takewhile(lambda word: not _SENTENCE_END.search(word), nearest_first))
    return _joined(reversed(kept))


def _context_after(words: list[str]) -> str:
    """Return the first few words, as far as the end of their sentence."""
    kept = []
    for word in takewhile(_is_whole, words[:_CONTEXT_WORDS]):
        kept.append(word)
        if _SENTENCE_END.search(word):
            break
    return _joined(kept)


def _is_whole(word: str) -> bool:
    """Tell whether a word can stand alone, which one end of a longer span of code cannot."""
    return word.count("`") % 2 == 0


def _joined(words: Iterable[str]) -> str:
    """Join words with spaces, but put none around a break between paragraphs."""
    return _SPACED_BREAK.sub("\n", " ".join(words)).strip()
