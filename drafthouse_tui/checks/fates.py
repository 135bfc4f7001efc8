"""Works out what a change does to the changes before it.

This is the one detector, for an agent's fix and for a person's edit alike.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum, auto
from functools import lru_cache

from drafthouse_tui.debate.events import Change
from drafthouse_tui.debate.marks import Mark, MarkKind, Marks
from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.splices import words_in

# A diff may place a change this many characters from where a person would.
_SLACK = 8
_LONGEST_SENTENCE = 400
# A break between sentences is known by this many characters on each side of the gap.
_BREAK_CONTEXT = 2
_HALF = 0.5
_NEARLY_ALL = 0.75
_FEWEST_WORDS = 3
# A word says something if it has a digit, four letters, or a character beyond ASCII.
_DISTINCTIVE = re.compile(r"\d|\w{4}|[^\x00-\x7f]")
_WORD_OR_COMPARISON = re.compile(r"\w+|[<>=]")
# The line of a Markdown or AsciiDoc heading, or the line under a title.
_HEADING = re.compile(r"^(?:[#=]{1,6} .*|={3,}|-{3,}|~{3,})$", re.MULTILINE)
_SENTENCE_BREAK = re.compile(
    r"""
    (?<=[.!?])\s+                        # space after a sentence's last mark
    | (?<=[。！？])                      # or, in scripts without spaces, that mark alone
    | \n\s*\n                            # a blank line
    | \n(?=\s*(?:[-*+|\#]|\d+[.)][ ]))   # the start of an item, a row or a heading
    """,
    re.VERBOSE,
)
_COMMENT_START = "<!--"
_COMMENT_END = "-->"


class Fate(IntEnum):
    """Says what has become of an earlier change. Only the last is certain."""

    AMENDED = auto()
    """Most of its words stand, but some of them, or of their sentence, have been changed."""
    IN_DOUBT = auto()
    """It is mostly in other words, or a part has gone, or what it removed is somewhere again."""
    REMOVED = auto()
    """Most of what it wrote has been deleted, or the old words are back in its place."""


@dataclass(frozen=True)
class Version:
    """Holds a text, with the marks that stand on it."""

    text: str
    marks: Marks


class RemovedSentences:
    """Knows which changes took each sentence out, so that none need be read again for a new one."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._removers: dict[str, set[int]] = defaultdict(set)
        for change in changes:
            self.add(change)

    def add(self, change: Change) -> None:
        """Take note of the sentences that one more change removed."""
        for edit in change.edits:
            for sentence in _sentences_changed(edit).removed:
                self._removers[sentence].add(change.seq)

    def contradicted_by(self, edits: Iterable[AppliedEdit]) -> set[int]:
        """Return the `seq` of each change that took out a sentence which these edits bring in."""
        seqs: set[int] = set()
        for edit in edits:
            for sentence in _sentences_changed(edit).added:
                seqs.update(self._removers.get(sentence, ()))
        return seqs


def fates_of_changes(
    before: Version, after: Version, seq: int, contradicted: Iterable[int]
) -> dict[int, Fate]:
    """Return the fate of each earlier change that the change `seq` disturbs, by its `seq`.

    `contradicted` are the changes that took out a sentence which this one brings in.
    """
    new = sorted(after.marks.written_by(seq), key=lambda mark: mark.start)
    new_words = words_in(" ".join(mark.text for mark in new))
    touched = _changes_touched(after, seq, new)
    restored = {mark.seq for mark in after.marks.deletions() if _is_back(mark, after.text)}
    fates = {}
    for earlier in (touched | restored) - {seq}:
        was = _damage(before, earlier, new_words=[])
        now = _damage(after, earlier, new_words)
        has_lost_more = now.lost > was.lost
        if has_lost_more and now.lost >= _HALF and now.reworded >= _NEARLY_ALL:
            fates[earlier] = Fate.REMOVED
        elif has_lost_more or now.reworded > max(was.reworded, _HALF):
            fates[earlier] = Fate.IN_DOUBT
        elif earlier in touched:
            fates[earlier] = Fate.AMENDED
    for earlier in contradicted:
        # A change that has been reverted has left no marks, and has nothing to lose.
        if fates.get(earlier) is not Fate.REMOVED and after.marks.written_by(earlier):
            fates[earlier] = Fate.IN_DOUBT
    return fates


def only_restores(marks: Marks, seq: int, owner: str) -> bool:
    """Say whether the change `seq` writes only words that the earlier fixes of `owner` took out."""
    put_in: Counter[str] = Counter()
    taken_out: Counter[str] = Counter()
    for mark in marks.owned_by(owner):
        if mark.is_written_by(seq):
            put_in.update(words_in(mark.text))
        elif mark.kind is MarkKind.WRITTEN:
            taken_out.update(words_in(mark.was))
    return put_in <= taken_out


def _changes_touched(after: Version, seq: int, new: Sequence[Mark]) -> set[int]:
    """Return the changes whose words the change `seq` edited, or added to with the marks `new`."""
    touched = {mark.seq for mark in after.marks.edited_by(seq) if mark.kind is MarkKind.WRITTEN}
    for reach in _reaches(new, len(after.text)):
        for mark in after.marks.touching(reach):
            is_earlier = mark.kind is MarkKind.WRITTEN and mark.seq != seq
            if is_earlier and _is_added_to(mark, new, after.text):
                touched.add(mark.seq)
    return touched


def _reaches(new: Sequence[Mark], text_length: int) -> list[Span]:
    """Return the stretches whose meaning `new`, which are in order, could change."""
    reaches: list[Span] = []
    for mark in new:
        start = mark.start - _LONGEST_SENTENCE
        end = mark.end + _LONGEST_SENTENCE
        if _COMMENT_START in mark.text or _HEADING.search(mark.text):
            end = max(end, text_length)
        if reaches and start <= reaches[-1].end:
            previous = reaches.pop()
            start = previous.start
            end = max(end, previous.end)
        reaches.append(Span(start, end))
    return reaches


@dataclass(frozen=True)
class _Damage:
    """Holds how much of a change is harmed, as shares from 0 to 1."""

    lost: float
    """The share that is deleted, or replaced by the old words."""
    reworded: float
    """The share that is no longer there as it was written, for whatever reason."""


_INTACT = _Damage(lost=0, reworded=0)
_REWORDED = _Damage(lost=0, reworded=1)
_LOST = _Damage(lost=1, reworded=1)


def _damage(version: Version, seq: int, new_words: Sequence[str]) -> _Damage:
    """Return the damage to the change `seq` as a whole. Each stretch of it counts by its size."""
    total = 0
    lost = 0.0
    reworded = 0.0
    for mark in version.marks.written_by(seq):
        damage = _damage_to(mark, version.text, new_words)
        size = len(words_in(mark.text))
        if size == 0:
            # A deletion that still holds says little about whether the rest of the fix does.
            size = len(words_in(mark.was)) if damage.lost else 1
        total += size
        lost += size * damage.lost
        reworded += size * damage.reworded
    return _Damage(lost=lost / max(total, 1), reworded=reworded / max(total, 1))


def _damage_to(mark: Mark, text: str, new_words: Sequence[str]) -> _Damage:
    """Return the damage to one stretch. `new_words` are all that the latest change wrote."""
    if mark.is_deletion:
        return _LOST if _is_back(mark, text) else _INTACT
    if not mark.edited_by:
        return _INTACT
    written = words_in(mark.text)
    now = words_in(text[mark.start : mark.end])
    replaced = words_in(mark.was)
    distinctive = [word for word in written if _DISTINCTIVE.search(word)] or written
    reworded = 1 - _share_kept(distinctive, now)
    if _occurrences(replaced, now) > _occurrences(replaced, written):
        return _LOST if reworded >= _HALF else _REWORDED
    # The words may have been reworded and moved at once.
    could_have_moved = len(written) >= _FEWEST_WORDS and reworded > _HALF
    if could_have_moved and _share_kept(distinctive, new_words) > _HALF:
        return _REWORDED
    return _Damage(lost=max(0, 1 - len(now) / len(written)), reworded=reworded)


def _is_back(deletion: Mark, text: str) -> bool:
    """Say whether deleted words stand again in their old place, between their old neighbours."""
    left, right = deletion.between
    reach = len(deletion.was) + _SLACK
    start = max(0, deletion.start - reach - len(left))
    end = deletion.end + reach + len(right)
    return _without_spaces(left + deletion.was + right) in _without_spaces(text[start:end])


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _is_added_to(mark: Mark, new: Sequence[Mark], text: str) -> bool:
    """Say whether one of `new`, which are in order, may change a mark's meaning from outside it.

    A "never" in its sentence would, and so would a new heading above it, or the start of a comment.
    """
    index = bisect_left(new, mark.start, key=lambda other: other.start)
    if index > 0:
        previous = new[index - 1]
        if _opens_scope_of(previous, mark, text) or _share_a_sentence(previous, mark, text):
            return True
    return index < len(new) and _share_a_sentence(mark, new[index], text)


def _share_a_sentence(first: Mark, second: Mark, text: str) -> bool:
    if second.start - first.end > _LONGEST_SENTENCE:
        return False
    start = max(0, first.end - _BREAK_CONTEXT)
    end = max(first.end, second.start) + _BREAK_CONTEXT
    return not _SENTENCE_BREAK.search(text[start:end])


def _opens_scope_of(new: Mark, mark: Mark, text: str) -> bool:
    """Say whether `new` writes the heading that `mark` stands under, or opens a comment over it."""
    if _COMMENT_START in new.text and text.find(_COMMENT_END, new.start, mark.start) < 0:
        return True
    if not _HEADING.search(new.text):
        return False
    # A heading is known by its end, since a diff may give its first marks to the one that follows.
    wrote_a_heading = False
    for heading in _HEADING.finditer(text, new.start, mark.start):
        if heading.end() > new.end:
            return False
        wrote_a_heading = True
    return wrote_a_heading


@dataclass(frozen=True)
class _Sentences:
    """Holds the sentences that one edit took out and put in, each reduced to its words."""

    removed: frozenset[str]
    added: frozenset[str]


@lru_cache(maxsize=2048)
def _sentences_changed(edit: AppliedEdit) -> _Sentences:
    old = _sentences_in(edit.text_before + edit.old + edit.text_after)
    new = _sentences_in(edit.text_before + edit.new + edit.text_after)
    return _Sentences(removed=old - new, added=new - old)


def _sentences_in(text: str) -> frozenset[str]:
    sentences = set()
    for part in _SENTENCE_BREAK.split(text):
        words = _WORD_OR_COMPARISON.findall(part.casefold())
        if len(words) >= _FEWEST_WORDS:
            sentences.add(" ".join(words))
    return frozenset(sentences)


def _share_kept(written: Sequence[str], now: Sequence[str]) -> float:
    """Return the share of the words that were written which are still there, in order."""
    kept = sum(run.size for run in SequenceMatcher(None, written, now).get_matching_blocks())
    return kept / len(written)


def _occurrences(phrase: Sequence[str], words: Sequence[str]) -> int:
    """Count how often a run of words stands among others."""
    if not phrase:
        return 0
    return _spaced(words).count(_spaced(phrase))


def _spaced(words: Sequence[str]) -> str:
    # Each word has a space of its own on both sides, so only whole words match.
    return "".join(f" {word} " for word in words)
