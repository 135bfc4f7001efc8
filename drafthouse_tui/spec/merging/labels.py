"""Telling the lines of a text apart by what each is about, and by what it stands under."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

_MARKER = re.compile(r"[\s>]*+(?:(?:[-*+]|\d+[.)]) +)?(?:\[[ xX]\] )?")
_FIELD = re.compile(r"\|[^|]*\||[^:=：]*[:=：]")


def label_of(line: str) -> str:
    """What a line is about, which an edit tends to leave: a row's first cell, a field's name, or the first words."""
    marker = _MARKER.match(line)
    words = line[marker.end() if marker else 0 :]
    if words.startswith(("#", "=")):
        return words.strip()
    field = _FIELD.match(words)
    return " ".join((field[0] if field else words).split()[:3])


def addresses_of(lines: Sequence[str], texts: Counter[str], labels: Counter[str]) -> list[Hashable]:
    """What tells each line of a section from the others, given how often each text and label occurs in it.

    A line is known by its label. Failing that, by its text and the lines that it hangs under. Failing that too, as
    the nth of so many after the last line that is known.
    """
    addresses: list[Hashable] = []
    last_labelled = ""
    last_known: Hashable = None
    outer: list[str] = []
    repeats: Counter[Hashable] = Counter()
    groups: dict[int, Hashable] = {}
    for number, line in enumerate(lines):
        label = label_of(line)
        while outer and label and _depth(outer[-1]) >= _depth(line):
            outer.pop()
        if label and labels[label] == 1:
            last_labelled = label
            last_known = label
            addresses.append(label)
        elif label and texts[line] == 1:
            last_known = (last_labelled, tuple(outer), line)
            addresses.append(last_known)
        else:
            groups[number] = (last_known, tuple(outer), line)
            repeats[groups[number]] += 1
            addresses.append(repeats[groups[number]])
        if label:
            outer.append(line)
    for number, group in groups.items():
        addresses[number] = (group, addresses[number], repeats[group])
    return addresses


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
