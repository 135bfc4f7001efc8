"""Records which threads are folded out of the Debate pane, and so gathered in the Summary pane."""

from dataclasses import dataclass, replace

NOTES = "notes"
"""The name that the reviewers' notes are folded under, as a thread is under its ID."""


@dataclass(frozen=True)
class Folds:
    """Holds what the person has folded and unfolded.

    A thread is in one pane at a time. One that the person folds keeps only its headlines in the
    Debate pane, and the Summary pane shows it whole. Until they say otherwise, the Debate pane also
    folds notes and LOW points.
    """

    everything: bool | None = None
    """True once they have folded all threads, and False once they have unfolded all."""
    folded: frozenset[str] = frozenset()
    unfolded: frozenset[str] = frozenset()

    def hides(self, name: str | None, *, by_default: bool = False) -> bool:
        """Return whether this is folded. `by_default` decides where the person has not."""
        if name is None or name in self.unfolded:
            return False
        if name in self.folded:
            return True
        if self.everything is None or name == NOTES:
            return by_default
        return self.everything

    def gathers(self, name: str) -> bool:
        """Return whether the Summary pane is to show this thread whole."""
        return self.hides(name, by_default=False)

    def opened(self, name: str) -> "Folds":
        """Return these folds with one thread, or the notes, unfolded."""
        return replace(self, folded=self.folded - {name}, unfolded=self.unfolded | {name})

    def toggled(self, name: str) -> "Folds":
        """Return these folds with one thread, or the notes, the other way round."""
        if self.hides(name, by_default=name == NOTES):
            return self.opened(name)
        return replace(self, folded=self.folded | {name}, unfolded=self.unfolded - {name})
