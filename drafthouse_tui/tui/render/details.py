"""Lays out what stands under an entry's headline: its words, its facts and its edits."""

import re
from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Entry
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.splices import shared_prefix
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.markdown import MarkdownRenderer
from drafthouse_tui.tui.render.rows import Row, hanging, styled, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.facts import Fact, FactKind

EDITS_SHOWN = 12
"""The edits of an entry beyond this many are only counted."""

_ALARMING_FACTS = (
    FactKind.NOT_PROVEN,
    FactKind.HELD_BACK,
    FactKind.NOT_GROUNDED,
    FactKind.FLAGGED,
    FactKind.FAULT,
    FactKind.WHY,
    FactKind.TAKES_BACK,
)
_CONTEXT_WORDS = 3
# A break between paragraphs or list items counts as a word. Other line breaks are only wrapping.
_WORD = re.compile(r"\S+|\n(?=[ \t]*(?:\n|[-*+] |\d+\. ))")
_SPACED_BREAK = re.compile(r" ?\n\s*")


def entry_details(
    entry: Entry, width: int, palette: Palette, *, with_edits: bool = True
) -> list[Row]:
    """Return the rows under an entry's headline."""
    wording = describe(entry)
    event = entry.event
    body = speech_rows(wording.body, width, palette)
    facts = []
    for fact in wording.facts:
        facts += _fact_rows(fact, width, palette)
    if with_edits and isinstance(event, ev.Change):
        facts += _edit_list_rows(event.edits, width, palette)
    # A new point or a question is about a passage, which has to be read first.
    if isinstance(event, ev.Raised | ev.Asked):
        return facts + body
    return body + facts


def speech_rows(text: str, width: int, palette: Palette) -> list[Row]:
    """Return what an agent or the person wrote, rendered as Markdown."""
    if not text:
        return []
    return MarkdownRenderer(palette, is_speech=True).render(text, width)


def _fact_rows(fact: Fact, width: int, palette: Palette) -> list[Row]:
    text = one_line(fact.text)
    if fact.kind is FactKind.QUOTE:
        return wrapped(styled((f"“{text}”", palette.muted + Style(italic=True))), width)
    if fact.kind is FactKind.OPTION:
        number = styled((f"{fact.number} ", palette.warning + palette.bold))
        return hanging(number, styled(text), width)
    if fact.kind is FactKind.DECIDES:
        style = palette.code
    elif fact.kind in _ALARMING_FACTS:
        style = palette.warning
    else:
        style = palette.muted
    return wrapped(styled((f"{fact.label}: {text}", style)), width)


def _edit_list_rows(edits: Sequence[AppliedEdit], width: int, palette: Palette) -> list[Row]:
    rows = []
    for edit in edits[:EDITS_SHOWN]:
        rows += _edit_rows(edit, width, palette)
    hidden = len(edits) - EDITS_SHOWN
    if hidden > 0:
        rows += wrapped(styled((f"and {hidden} more edits", palette.muted)), width)
    return rows


def _edit_rows(edit: AppliedEdit, width: int, palette: Palette) -> list[Row]:
    """Show only the words that differ, with a few of the same paragraph on each side."""
    old = _WORD.findall(edit.text_before + edit.old + edit.text_after)
    new = _WORD.findall(edit.text_before + edit.new + edit.text_after)
    same_at_start = shared_prefix(old, new)
    same_at_end = shared_prefix(old[same_at_start:][::-1], new[same_at_start:][::-1])
    words_before = old[:same_at_start][-_CONTEXT_WORDS:]
    words_after = old[len(old) - same_at_end :][:_CONTEXT_WORDS]
    before = _joined(words_before).split("\n")[-1]
    after = _joined(words_after).split("\n")[0]

    rows = []
    for sign, words, style in (("− ", old, palette.bad), ("+ ", new, palette.good)):
        differing = _joined(words[same_at_start : len(words) - same_at_end]).strip()
        if differing or (before and after):
            parts = [(before, palette.muted), (differing, style), (after, palette.muted)]
            line = Text(" ").join(styled((text, tone)) for text, tone in parts if text)
            rows += hanging(styled((sign, style)), line, width)
    return rows


def _joined(words: list[str]) -> str:
    """Join words with spaces, but put none around a break between paragraphs."""
    return _SPACED_BREAK.sub("\n", " ".join(words))
