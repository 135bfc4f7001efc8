"""Tells which line of a new version each old line has become, and where that is only a guess.

A plain diff pairs any lines that read the same. Where sections, rows or items look alike, it may
pair a line with its twin, and a merge would then put a change under the wrong heading. So each
pairing is checked against what the line stands under, and one that fails is reported as doubtful.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from drafthouse_tui.spec.comparing.pairs import Pair, longest_in_order, unique_pairs
from drafthouse_tui.spec.comparing.runs import Run
from drafthouse_tui.spec.merging.labels import Address, addresses_of, repeated_in
from drafthouse_tui.spec.merging.parts import Version, pair_parts
from drafthouse_tui.spec.merging.signposts import lines_under_signposts, renamed_lines
from drafthouse_tui.spec.splices import changed_lines


class _Addresses(NamedTuple):
    """Holds the addresses of the lines of an old part, and of the lines of its counterpart."""

    old: list[Address]
    new: list[Address]


class Alignment:
    """Knows how the lines of a base became those of one side of a merge.

    Here a `line` is a number in the old version, and its `partner` a number in the new.
    """

    def __init__(self, old: Version, new: Version) -> None:
        self._old = old
        self._new = new
        # These are filled as they are needed, so that no answer costs a whole part or run twice.
        self._addresses: dict[int, _Addresses] = {}
        self._run_addresses: dict[Run, set[Address]] = {}
        self._part_labels: dict[int, set[str]] = {}
        self._look_alike: dict[tuple[int, int], bool] = {}

        self._namesakes = dict(unique_pairs(old.labels, new.labels))
        """The partner of each line whose label occurs just once in each version."""
        self._repeated_labels = repeated_in(old.labels, new.labels)
        landmarks = [
            (line, partner)
            for line, partner in self._namesakes.items()
            if old.labels[line] and old.lines[line] == new.lines[partner]
        ]
        self._counterparts = pair_parts(old, new, landmarks, self._repeated_labels)
        anchors = self._anchors([*landmarks, *renamed_lines(old.lines, new.lines)])
        doubtful = {anchor for anchor in anchors if self._left_its_text_behind(*anchor)}
        self._certain = lines_under_signposts(old.lines, new.lines, anchors, doubtful)
        self.runs = self._changed_runs(anchors)
        """The runs of lines that differ, in order."""
        self._kept: dict[int, int] = {}
        self._run_of: dict[int, Run] = {}
        self._added: set[str] = set()
        self._index_runs()

    def is_moved(self, line: int) -> bool:
        """Return whether this old line has gone from its place, and has appeared in another."""
        text = self._old.lines[line]
        if line in self._kept or text not in self._added or not text.strip():
            return False
        return not self._is_edited_in_place(line)

    def is_doubtful(self, line: int) -> bool:
        """Return whether a change to this old line might land on a line that it has not become."""
        if line not in self._kept:
            return self.is_moved(line) or not self._is_replaced_safely(line)
        partner = self._kept[line]
        if self._namesakes.get(line) == partner:
            return self._is_in_copy(line, partner)
        return self._certain.get(line) != partner and not self._have_same_address(line, partner)

    def _counterpart_of(self, line: int) -> int | None:
        """Return the new part that this line's part has become, if that is known."""
        return self._counterparts.get(self._old.part_numbers[line])

    def _is_in_copy(self, line: int, partner: int) -> bool:
        """Return whether the line is left only in a look-alike of its section.

        That happens when a section is copied, and the line is then deleted from the original.
        """
        own = self._counterpart_of(line)
        landing = self._new.part_numbers[partner]
        if own is None or own == landing:
            return False
        if (own, landing) not in self._look_alike:
            is_unrelated = self._labels_in(own).isdisjoint(self._labels_in(landing))
            self._look_alike[own, landing] = not is_unrelated
        return self._look_alike[own, landing]

    def _left_its_text_behind(self, line: int, partner: int) -> bool:
        """Return whether the line is in a copy of its section, not just under a new heading."""
        if not self._is_in_copy(line, partner):
            return False
        own = self._new.parts[self._counterparts[self._old.part_numbers[line]]]
        return own.end - own.start > self._old.place_in_part(line)

    def _labels_in(self, new_part: int) -> set[str]:
        if new_part not in self._part_labels:
            self._part_labels[new_part] = set(self._new.lines_of_part(new_part).labels) - {""}
        return self._part_labels[new_part]

    def _is_edited_in_place(self, line: int) -> bool:
        """Return whether this line alone was replaced, by one with its label and its address."""
        run = self._run_of[line]
        if run.old_end - run.old_start != 1 or run.new_end - run.new_start != 1:
            return False
        is_same_subject = self._old.labels[line] == self._new.labels[run.new_start]
        return is_same_subject and self._have_same_address(line, run.new_start)

    def _is_replaced_safely(self, line: int) -> bool:
        """Return whether what replaced this line is its own new wording, and no look-alike's."""
        run = self._run_of[line]
        new_lines = range(run.new_start, run.new_end)
        if not new_lines:
            return True
        if len(new_lines) == 1 and self._certain.get(line) == run.new_start:
            return True
        if line in self._namesakes:
            partner = self._namesakes[line]
            return partner in new_lines and not self._is_in_copy(line, partner)
        landing = {self._new.part_numbers[new_lines[0]], self._new.part_numbers[new_lines[-1]]}
        if landing != {self._counterpart_of(line)}:
            return False
        if self._old.labels[line] not in self._repeated_labels:
            return True
        addresses = self._addresses_in(self._old.part_numbers[line])
        if run not in self._run_addresses:
            first = self._new.place_in_part(run.new_start)
            self._run_addresses[run] = set(addresses.new[first : first + len(new_lines)])
        return addresses.old[self._old.place_in_part(line)] in self._run_addresses[run]

    def _have_same_address(self, line: int, partner: int) -> bool:
        if self._counterpart_of(line) != self._new.part_numbers[partner]:
            return False
        addresses = self._addresses_in(self._old.part_numbers[line])
        old_address = addresses.old[self._old.place_in_part(line)]
        return old_address == addresses.new[self._new.place_in_part(partner)]

    def _addresses_in(self, old_part: int) -> _Addresses:
        if old_part not in self._addresses:
            old = self._old.lines_of_part(old_part)
            new = self._new.lines_of_part(self._counterparts[old_part])
            repeated_lines = repeated_in(old.lines, new.lines)
            repeated_labels = repeated_in(old.labels, new.labels)
            self._addresses[old_part] = _Addresses(
                old=addresses_of(old, repeated_lines, repeated_labels),
                new=addresses_of(new, repeated_lines, repeated_labels),
            )
        return self._addresses[old_part]

    def _anchors(self, known_lines: list[Pair]) -> list[Pair]:
        """Return the known lines and the headings of paired parts, in their old order."""
        anchors = dict(known_lines)
        for old_part, new_part in self._counterparts.items():
            # Part 0 has no heading.
            if old_part > 0 and new_part > 0:
                anchors.setdefault(self._old.parts[old_part].start, self._new.parts[new_part].start)
        return sorted(anchors.items())

    def _changed_runs(self, anchors: list[Pair]) -> list[Run]:
        """Return a diff that is made to pass through as many of the anchors as it can."""
        old = self._old
        new = self._new
        cuts = [(0, 0), *longest_in_order(anchors), (len(old.lines), len(new.lines))]
        runs: list[Run] = []
        for (old_start, new_start), (old_end, new_end) in pairwise(cuts):
            if old.lines[old_start:old_end] == new.lines[new_start:new_end]:
                continue
            # What follows an anchor in its own section is compared apart from later sections.
            old_cut = _end_of_part(old.part_numbers, old_start, old_end)
            new_cut = _end_of_part(new.part_numbers, new_start, new_end)
            self._add_runs(runs, Run(old_start, old_cut, new_start, new_cut))
            self._add_runs(runs, Run(old_cut, old_end, new_cut, new_end))
        return runs

    def _add_runs(self, runs: list[Run], area: Run) -> None:
        """Append the runs that differ within an area. One that touches the last is joined to it."""
        old = self._old.lines[area.old_start : area.old_end]
        new = self._new.lines[area.new_start : area.new_end]
        if old == new:
            return
        for found in changed_lines(old, new):
            run = found.moved(area.old_start, area.new_start)
            if runs and runs[-1].old_end == run.old_start:
                runs[-1] = runs[-1]._replace(old_end=run.old_end, new_end=run.new_end)
            else:
                runs.append(run)

    def _index_runs(self) -> None:
        """Note each line's partner or the run that replaced it, and the lines that are new."""
        old_count = len(self._old.lines)
        new_count = len(self._new.lines)
        old_at = 0
        new_at = 0
        for run in [*self.runs, Run(old_count, old_count, new_count, new_count)]:
            old_start, old_end, new_start, new_end = run
            self._kept.update(zip(range(old_at, old_start), range(new_at, new_start), strict=True))
            self._run_of.update(dict.fromkeys(range(old_start, old_end), run))
            self._added.update(self._new.lines[new_start:new_end])
            old_at = old_end
            new_at = new_end


def _end_of_part(part_numbers: Sequence[int], start: int, limit: int) -> int:
    """Return where the part that holds line `start` ends, or `limit` if that comes first."""
    for line in range(start, limit):
        if part_numbers[line] != part_numbers[start]:
            return line
    return limit
