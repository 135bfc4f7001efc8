"""Which threads are folded down to their headlines."""

from dataclasses import dataclass, replace

NOTES = "notes"
"""What the reviewers' notes are folded under, as a thread is under its ID."""


@dataclass(frozen=True)
class Folds:
    """What the person has folded and unfolded. Until they say, notes and LOW points are folded and the rest is not."""

    everything: bool | None = None
    folded: frozenset[str] = frozenset()
    unfolded: frozenset[str] = frozenset()

    def hides(self, name: str | None, *, by_default: bool = False) -> bool:
        if name is None or name in self.unfolded:
            return False
        if name in self.folded:
            return True
        return by_default if self.everything is None or name == NOTES else self.everything

    def opened(self, name: str) -> "Folds":
        return replace(self, folded=self.folded - {name}, unfolded=self.unfolded | {name})

    def toggled(self, name: str) -> "Folds":
        if self.hides(name, by_default=name == NOTES):
            return self.opened(name)
        return replace(self, folded=self.folded | {name}, unfolded=self.unfolded - {name})
