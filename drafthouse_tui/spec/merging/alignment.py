"""Which line of a new version each old line has become, and where that is only a guess.

A plain diff pairs any lines that read the same. Where sections, rows or items look alike, it may pair a line with its
twin, and a merge would then put a change under the wrong heading. So each pairing is checked against what the line
stands under, and one that fails the check is reported as doubtful.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

from drafthouse_tui.spec.merging.labels import addresses_of, label_of
from drafthouse_tui.spec.merging.outline import Counterparts
from drafthouse_tui.spec.comparing.pairs import longest_in_order, unique_pairs
from drafthouse_tui.spec.merging.signposts import lines_under_signposts, renamed_lines
from drafthouse_tui.spec.splices import changed_lines

Run = tuple[int, int, int, int]


class Alignment:
    """How the lines of a base became those of one side of a merge."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._old = old
        self._new = new
        self._old_labels = [label_of(line) for line in old]
        self._new_labels = [label_of(line) for line in new]
        self._namesakes = dict(unique_pairs(self._old_labels, self._new_labels))
        self._label_counts = Counter(self._old_labels) | Counter(self._new_labels)
        landmarks = [
            (a, b) for a, b in self._namesakes.items() if old[a] == new[b] and self._old_labels[a]
        ]
        self._sections = Counterparts(old, new, landmarks, self._label_counts)
        self._old_parts = self._sections.old_numbers
        self._new_parts = self._sections.new_numbers
        self._addresses: dict[int, tuple[list[Hashable], list[Hashable]]] = {}
        self._part_labels: dict[int, set[str]] = {}

        anchors = self._anchors([*landmarks, *renamed_lines(old, new)])
        doubtful = {anchor for anchor in anchors if self._left_its_text_behind(*anchor)}
        self._certain = lines_under_signposts(old, new, anchors, doubtful)
        self.runs = self._changed_runs(anchors)
        """The runs of lines that differ, as `changed_lines` gives them."""
        self._kept: dict[int, int] = {}
        self._run_of: dict[int, Run] = {}
        self._added: Counter[str] = Counter()
        self._index_runs()

    def is_moved(self, line: int) -> bool:
        """Whether this old line has gone from its place, and has appeared in another."""
        if line in self._kept or not self._old[line].strip():
            return False
        _, _, new_start, new_end = self._run_of[line]
        is_alone = new_end - new_start == 1
        return self._added[self._old[line]] > 0 and not (
            is_alone and self._is_edited_in_place(line)
        )

    def is_doubtful(self, line: int) -> bool:
        """Whether a change to this old line might land on another line than the one that it has become."""
        if line not in self._kept:
            return self.is_moved(line) or not self._is_replaced_safely(line)
        partner = self._kept[line]
        if self._namesakes.get(line) == partner:
            return self._is_in_copy(line, partner)
        return self._certain.get(line) != partner and not self._have_same_address(line, partner)

    def _is_in_copy(self, line: int, partner: int) -> bool:
        """Whether the line is left only in a look-alike of its section, as when it was deleted after copying."""
        own = self._sections.pairs.get(self._old_parts[line])
        landing = self._new_parts[partner]
        if own is None or own == landing:
            return False
        return not self._labels_in(own).isdisjoint(self._labels_in(landing))

    def _left_its_text_behind(self, line: int, partner: int) -> bool:
        """Whether the line is in a copy of its section, and not merely under a heading that was put in above it."""
        if not self._is_in_copy(line, partner):
            return False
        old_part = self._old_parts[line]
        lines_above = line - self._sections.old_parts[old_part].start
        own = self._sections.new_parts[self._sections.pairs[old_part]]
        return own.end - own.start > lines_above

    def _labels_in(self, new_part: int) -> set[str]:
        if new_part not in self._part_labels:
            part = self._sections.new_parts[new_part]
            self._part_labels[new_part] = set(self._new_labels[part.start : part.end]) - {""}
        return self._part_labels[new_part]

    def _is_edited_in_place(self, line: int) -> bool:
        old_start, old_end, new_start, _ = self._run_of[line]
        is_same_subject = self._old_labels[line] == self._new_labels[new_start]
        return (
            old_end - old_start == 1
            and is_same_subject
            and self._have_same_address(line, new_start)
        )

    def _is_replaced_safely(self, line: int) -> bool:
        """Whether the lines that stand in place of this one are its own new wording, and no look-alike's."""
        _, _, new_start, new_end = self._run_of[line]
        if new_start == new_end:
            return True
        if new_end - new_start == 1 and self._certain.get(line) == new_start:
            return True
        if line in self._namesakes:
            partner = self._namesakes[line]
            return new_start <= partner < new_end and not self._is_in_copy(line, partner)
        counterpart = self._sections.pairs.get(self._old_parts[line])
        if not counterpart == self._new_parts[new_start] == self._new_parts[new_end - 1]:
            return False
        if self._label_counts[self._old_labels[line]] == 1:
            return True
        old_addresses, new_addresses = self._addresses_in(self._old_parts[line])
        address = old_addresses[line - self._sections.old_parts[self._old_parts[line]].start]
        offset = self._sections.new_parts[self._new_parts[new_start]].start
        return address in new_addresses[new_start - offset : new_end - offset]

    def _have_same_address(self, line: int, partner: int) -> bool:
        old_part = self._old_parts[line]
        new_part = self._new_parts[partner]
        if self._sections.pairs.get(old_part) != new_part:
            return False
        old_addresses, new_addresses = self._addresses_in(old_part)
        old_address = old_addresses[line - self._sections.old_parts[old_part].start]
        return old_address == new_addresses[partner - self._sections.new_parts[new_part].start]

    def _addresses_in(self, index: int) -> tuple[list[Hashable], list[Hashable]]:
        """Of the lines of an old part, and of the lines of its counterpart."""
        if index not in self._addresses:
            old_part = self._sections.old_parts[index]
            new_part = self._sections.new_parts[self._sections.pairs[index]]
            old = self._old[old_part.start : old_part.end]
            new = self._new[new_part.start : new_part.end]
            texts = Counter(old) | Counter(new)
            labels = Counter(map(label_of, old)) | Counter(map(label_of, new))
            self._addresses[index] = (
                addresses_of(old, texts, labels),
                addresses_of(new, texts, labels),
            )
        return self._addresses[index]

    def _anchors(self, landmarks: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The headings and lines whose counterparts are known, in their old order."""
        anchors = dict(landmarks)
        for old_index, new_index in self._sections.pairs.items():
            if old_index and new_index:
                old_line = self._sections.old_parts[old_index].start
                anchors.setdefault(old_line, self._sections.new_parts[new_index].start)
        return sorted(anchors.items())

    def _changed_runs(self, anchors: list[tuple[int, int]]) -> list[Run]:
        """A diff that is made to pass through as many of the anchors as it can."""
        cuts = [(0, 0), *longest_in_order(anchors), (len(self._old), len(self._new))]
        runs: list[Run] = []
        for (old_start, new_start), (old_end, new_end) in pairwise(cuts):
            if self._old[old_start:old_end] == self._new[new_start:new_end]:
                continue
            # What follows an anchor in its own section is compared apart from the sections that come after it.
            old_cut = _end_of_part(self._old_parts, old_start, old_end)
            new_cut = _end_of_part(self._new_parts, new_start, new_end)
            self._add_runs(runs, (old_start, old_cut, new_start, new_cut))
            self._add_runs(runs, (old_cut, old_end, new_cut, new_end))
        return runs

    def _add_runs(self, runs: list[Run], stretch: Run) -> None:
        old_start, old_end, new_start, new_end = stretch
        for a, b, c, d in changed_lines(self._old[old_start:old_end], self._new[new_start:new_end]):
            run = (old_start + a, old_start + b, new_start + c, new_start + d)
            if runs and runs[-1][1] == run[0]:
                touching = runs.pop()
                run = (touching[0], run[1], touching[2], run[3])
            runs.append(run)

    def _index_runs(self) -> None:
        old_at = 0
        new_at = 0
        for run in [*self.runs, (len(self._old), len(self._old), len(self._new), len(self._new))]:
            old_start, old_end, new_start, new_end = run
            self._kept.update(zip(range(old_at, old_start), range(new_at, new_start), strict=True))
            self._run_of.update(dict.fromkeys(range(old_start, old_end), run))
            self._added.update(self._new[new_start:new_end])
            old_at = old_end
            new_at = new_end


def _end_of_part(parts: Sequence[int], start: int, limit: int) -> int:
    """Where the part that holds line `start` ends, or `limit`. At the top of the text that is the preamble."""
    own = parts[start] if start < limit else 0
    return next((line for line in range(start, limit) if parts[line] != own), limit)
