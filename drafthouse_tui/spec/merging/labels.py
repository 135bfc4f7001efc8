"""Tells the lines of a text apart by what each is about, and by what it stands under."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from drafthouse_tui.spec.markers import BULLET
from drafthouse_tui.text import split_lines

ITEM_MARKER = rf"(?:{BULLET}|\d+[.)])"
"""A pattern for what starts a list's item. Unlike Markdown, it takes a number of any length."""

Address = Hashable
"""What tells a line from the others of its section. It is good only for comparing."""

# Indentation, quote markers, an item's marker and a tick box.
_LEAD = re.compile(rf"[\s>]*+(?:{ITEM_MARKER} +)?(?:\[[ xX]\] )?")
# A row's first cell, or a name with its colon or equals sign.
_FIELD = re.compile(r"\|[^|]*+\||[^:=：]*+[:=：]")
_LABEL_WORDS = 3


def label_of(line: str) -> str:
    """Return what a line is about, which an edit tends to leave.

    That is a heading whole, a row's first cell, a field's name, or else the first words.
    """
    lead = _LEAD.match(line)
    words = line[lead.end() :] if lead else line
    if words.startswith(("#", "=")):
        return words.strip()
    if field := _FIELD.match(words):
        words = field[0]
    return " ".join(words.split(maxsplit=_LABEL_WORDS)[:_LABEL_WORDS])


@dataclass(frozen=True)
class LabelledLines:
    """Holds the lines of a text, and the label of each."""

    lines: list[str]
    labels: list[str]

    def between(self, start: int, end: int) -> "LabelledLines":
        """Return the lines from `start` up to `end`."""
        return LabelledLines(self.lines[start:end], self.labels[start:end])


def labelled(*texts: str) -> list[LabelledLines]:
    """Return each text as labelled lines. A line that they share is labelled once."""
    versions = [split_lines(text) for text in texts]
    distinct_lines = set[str]().union(*versions)
    label_by_line = {line: label_of(line) for line in distinct_lines}
    result = []
    for lines in versions:
        result.append(LabelledLines(lines, [label_by_line[line] for line in lines]))
    return result


def repeated_in(old: Sequence[str], new: Sequence[str]) -> set[str]:
    """Return the items that one version or the other has more than once."""
    repeated: set[str] = set()
    for version in (old, new):
        repeated.update(item for item, count in Counter(version).items() if count > 1)
    return repeated


def addresses_of(
    section: LabelledLines, repeated_lines: set[str], repeated_labels: set[str]
) -> list[Address]:
    """Return the address of each line of a section, given what is repeated in it.

    A line is known by its label. Failing that, by its text and the lines that it hangs under.
    Failing that too, as the nth of so many after the last line that is known.
    """
    addresses: list[Address] = []
    last_unique_label = ""
    last_known: Address = None
    outer_lines: list[str] = []
    outer_indents: list[int] = []
    look_alikes: dict[Address, list[int]] = {}
    for line, label in zip(section.lines, section.labels, strict=True):
        indent = len(line) - len(line.lstrip())
        while label and outer_indents and outer_indents[-1] >= indent:
            outer_lines.pop()
            outer_indents.pop()
        if label and label not in repeated_labels:
            last_unique_label = label
            last_known = label
        elif label and line not in repeated_lines:
            last_known = (last_unique_label, tuple(outer_lines), line)
        else:
            group = (last_known, tuple(outer_lines), line)
            look_alikes.setdefault(group, []).append(len(addresses))
        addresses.append(last_known)
        if label:
            outer_lines.append(line)
            outer_indents.append(indent)
    # A look-alike's address can be given only when its whole group has been counted.
    for shared, numbers in look_alikes.items():
        for nth, number in enumerate(numbers):
            addresses[number] = (shared, nth, len(numbers))
    return addresses
