"""Replays a review's recorded edits, and judges its proven fixes again, for `verify`."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from drafthouse_tui.audit.first_release import counted_in_first_release
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.fold import apply_event, empty_state
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence

_VERSIONS_KEPT = 4
"""Enough for the spec before and after a commit, and as it was when a point was raised."""


class _SpecVersion(NamedTuple):
    """Says which text the spec had after a commit."""

    last_seq: int
    blob: str


class Replay:
    """Follows the spec from commit to commit, with only a few of its versions in memory."""

    def __init__(self, spec_file: str, read_blob: Callable[[str], bytes]) -> None:
        self.spec_file = spec_file
        self.verdicts = 0
        """How many claims of evidence have been judged again."""
        self.read_spec = lru_cache(maxsize=_VERSIONS_KEPT)(read_blob)
        """Gives the spec's bytes by the ID of their blob, and keeps the latest few."""
        self._syntax = Syntax.of(spec_file)
        self._state = empty_state()
        self._versions: list[_SpecVersion] = []

    def problems_in(
        self, events: Sequence[ev.BaseEvent], blob_before: str | None, blob: str
    ) -> Iterator[str]:
        """Yield what is wrong with the next commit, given its events and the spec's blobs.

        `blob_before` is None for the first commit.
        """
        has_changes = any(isinstance(event, ev.Change) for event in events)
        text = ""
        is_replayed = False
        if blob_before and (has_changes or blob_before != blob):
            text = self._text(blob_before)
            is_replayed = True
        for event in events:
            points_before = self._state.points
            self._state = apply_event(self._state, event)
            if not isinstance(event, ev.Change):
                continue
            old = text
            text = replayed(text, event.edits)
            if not (isinstance(event, ev.FixAttempt) and event.proven):
                continue
            point = points_before.get(event.id)
            if point and event.edits:
                yield from self._evidence_problems(event, old, text)
            elif point:
                # A fix with no edits of its own rests on what has changed since the point's text.
                baseline = self._blob_at_seq(point.baseline_seq, default=blob)
                yield from self._evidence_problems(event, self._text(baseline), self._text(blob))
        if is_replayed and text != self._text(blob):
            yield f"the recorded edits do not give this commit's {self.spec_file}"
        self._versions.append(_SpecVersion(self._state.seq, blob))

    def _evidence_problems(self, fix: ev.FixAttempt, old_text: str, new_text: str) -> Iterator[str]:
        old = read_document(old_text, self._syntax)
        new = read_document(new_text, self._syntax)
        for claim in fix.evidence:
            self.verdicts += 1
            verdict = check_evidence(old, new, claim.location)
            if verdict is EvidenceVerdict.CHANGED:
                continue
            if not counted_in_first_release(old, new, claim.location):
                yield f'{fix.id} has "{claim.location}" on record as changed, but it is {verdict}'

    def _blob_at_seq(self, seq: int, default: str) -> str:
        for version in self._versions:
            if version.last_seq >= seq:
                return version.blob
        return default

    def _text(self, blob: str) -> str:
        return self.read_spec(blob).decode(errors="replace")
