"""What a change does to the changes before it. This is the one detector, for an agent's fix and a person's edit."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum, auto
from functools import lru_cache

from drafthouse_tui.debate.marks import Mark, MarkKind
from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.splices import words_in

# A diff may place a change this far from where a person would.
_SLACK = 8
_LONGEST_SENTENCE = 400
_NEARLY_ALL = 0.75
_FEWEST_WORDS = 3
_TELLING = re.compile(r"\d|\w{4}|[^\x00-\x7f]")
_HEADING = re.compile(r"^(?:[#=]{1,6} .*|={3,}|-{3,}|~{3,})$", re.MULTILINE)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*(?:[-*+|#]|\d+[.)] ))")


class Fate(IntEnum):
    """What has become of an earlier change. Only the last is certain."""

    AMENDED = auto()
    """Most of its words stand, but some of them, or of their sentence, have been changed."""
    IN_DOUBT = auto()
    """It is mostly in other words, or a part has gone, or what it removed stands somewhere again."""
    REMOVED = auto()
    """Most of what it wrote has been deleted, or the old words are back in its place."""


@dataclass(frozen=True)
class Version:
    """A text, with the marks that stand on it."""

    text: str
    marks: Sequence[Mark]


def fates_of_changes(
    state: State, text: str, after: Version, seq: int, edits: Sequence[AppliedEdit]
) -> dict[int, Fate]:
    """The fate of each earlier change that the change `seq` disturbs. `state` and `text` are from just before it."""
    written = [mark for mark in after.marks if mark.kind is MarkKind.WRITTEN]
    new = sorted((mark for mark in written if mark.seq == seq), key=lambda mark: mark.start)
    new_words = words_in(" ".join(mark.text for mark in new))
    earlier = [mark for mark in written if mark.seq != seq]
    touched = {
        mark.seq for mark in earlier if seq in mark.edited_by or _is_added_to(mark, new, after.text)
    }
    deletions = {
        mark.seq for mark in earlier if not mark.text.strip() and _is_back(mark, after.text)
    }
    fates = {}
    for number in touched | deletions:
        was = _damage(Version(text, state.marks), number, [])
        now = _damage(after, number, new_words)
        if now.lost > was.lost and now.lost >= 0.5 and now.reworded >= _NEARLY_ALL:
            fates[number] = Fate.REMOVED
        elif now.lost > was.lost or now.reworded > max(was.reworded, 0.5):
            fates[number] = Fate.IN_DOUBT
        elif number in touched:
            fates[number] = Fate.AMENDED
    brought_in = frozenset().union(*(_sentences_changed(edit).added for edit in edits))
    for number in {mark.seq for mark in earlier}:
        if any(
            brought_in & _sentences_changed(edit).removed for edit in state.changes[number].edits
        ):
            fates[number] = max(fates.get(number, Fate.IN_DOUBT), Fate.IN_DOUBT)
    return fates


def only_restores(marks: Sequence[Mark], seq: int, owner: str) -> bool:
    """Whether the change `seq` writes nothing but words that the earlier fixes of `owner` took out."""
    written = [mark for mark in marks if mark.kind is MarkKind.WRITTEN and mark.owner == owner]
    put_in = Counter(word for mark in written if mark.seq == seq for word in words_in(mark.text))
    taken_out = Counter(word for mark in written if mark.seq != seq for word in words_in(mark.was))
    return put_in <= taken_out


@dataclass(frozen=True)
class _Damage:
    """Shares of a change, from 0 to 1."""

    lost: float
    """Deleted, or replaced by the old words."""
    reworded: float
    """No longer there as it was written, for whatever reason."""


def _damage(version: Version, seq: int, new_words: Sequence[str]) -> _Damage:
    """Each stretch of the change counts by its size."""
    total = 0
    lost = 0.0
    reworded = 0.0
    for mark in version.marks:
        if mark.kind is MarkKind.WRITTEN and mark.seq == seq:
            damage = _damage_to(mark, version.text, new_words)
            # A deletion that still holds says little about whether the rest of the fix does.
            size = len(words_in(mark.text)) or (len(words_in(mark.was)) if damage.lost else 1)
            total += size
            lost += size * damage.lost
            reworded += size * damage.reworded
    return _Damage(lost / max(total, 1), reworded / max(total, 1))


def _damage_to(mark: Mark, text: str, new_words: Sequence[str]) -> _Damage:
    written = words_in(mark.text)
    if not written:
        return _Damage(1, 1) if _is_back(mark, text) else _Damage(0, 0)
    if not mark.edited_by:
        return _Damage(0, 0)
    now = words_in(text[mark.start : mark.end])
    replaced = words_in(mark.was)
    telling = [word for word in written if _TELLING.search(word)] or written
    reworded = 1 - _share_kept(telling, now)
    if _occurrences(replaced, now) > _occurrences(replaced, written):
        return _Damage(1, 1) if reworded >= 0.5 else _Damage(0, 1)
    # They may have been reworded and moved at once.
    if len(written) >= _FEWEST_WORDS and reworded > 0.5 and _share_kept(telling, new_words) > 0.5:
        return _Damage(0, 1)
    return _Damage(max(0, 1 - len(now) / len(written)), reworded)


def _is_back(deletion: Mark, text: str) -> bool:
    """Whether deleted words stand again in their old place, between their old neighbours."""
    left, right = deletion.between
    reach = len(deletion.was) + _SLACK
    nearby = text[max(0, deletion.start - reach - len(left)) : deletion.end + reach + len(right)]
    return "".join((left + deletion.was + right).split()) in "".join(nearby.split())


def _is_added_to(mark: Mark, new: Sequence[Mark], text: str) -> bool:
    """Whether one of `new`, which are in order, may change its meaning without touching it.

    A "never" in its sentence would, and so would a new heading above it, or the start of a comment.
    """
    after = bisect_left(new, mark.start, key=lambda other: other.start)
    for other in new[max(0, after - 1) : after + 1]:
        first, second = sorted([mark, other], key=lambda each: each.start)
        if first is other and _opens_scope_of(other, mark, text):
            return True
        if second.start - first.end <= _LONGEST_SENTENCE:
            between = text[max(0, first.end - 2) : max(first.end, second.start) + 2]
            if not _SENTENCE_BREAK.search(between):
                return True
    return False


def _opens_scope_of(new: Mark, mark: Mark, text: str) -> bool:
    """Whether `new` writes the heading that `mark` now stands under, or opens a comment that runs over it."""
    if "<!--" in new.text and "-->" not in text[new.start : mark.start]:
        return True
    # A heading is known by its end, since a diff may give its first marks to the heading that follows.
    ends = (heading.end() for heading in _HEADING.finditer(text, new.start, mark.start))
    first = next(ends, None) if _HEADING.search(new.text) else None
    return first is not None and first <= new.end and all(end <= new.end for end in ends)


@dataclass(frozen=True)
class _Sentences:
    removed: frozenset[str]
    added: frozenset[str]


@lru_cache(maxsize=2048)
def _sentences_changed(edit: AppliedEdit) -> _Sentences:
    old = _sentences_in(edit.text_before + edit.old + edit.text_after)
    new = _sentences_in(edit.text_before + edit.new + edit.text_after)
    return _Sentences(old - new, new - old)


def _sentences_in(text: str) -> frozenset[str]:
    sentences = (re.findall(r"\w+|[<>=]", part.casefold()) for part in _SENTENCE_BREAK.split(text))
    return frozenset(" ".join(words) for words in sentences if len(words) >= _FEWEST_WORDS)


def _share_kept(written: Sequence[str], now: Sequence[str]) -> float:
    kept = sum(run.size for run in SequenceMatcher(None, written, now).get_matching_blocks())
    return kept / len(written)


def _occurrences(phrase: Sequence[str], words: Sequence[str]) -> int:
    return f" {'  '.join(words)} ".count(f" {'  '.join(phrase)} ") if phrase else 0
