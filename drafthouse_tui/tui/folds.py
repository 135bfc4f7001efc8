"""Which threads are folded down to their headlines."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Folds:
    everything: bool = False
    exceptions: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return self.everything or bool(self.exceptions)

    def __contains__(self, thread_id: str | None) -> bool:
        return thread_id is not None and self.everything != (thread_id in self.exceptions)

    def toggled(self, thread_id: str) -> "Folds":
        return replace(self, exceptions=self.exceptions ^ {thread_id})
