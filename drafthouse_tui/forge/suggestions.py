"""Restates a change to a document as whole lines to put in place of the author's."""

from collections.abc import Sequence
from dataclasses import dataclass

from drafthouse_tui.files.pull_request import Lines
from drafthouse_tui.spec.comparing.runs import Run
from drafthouse_tui.spec.splices import changed_lines
from drafthouse_tui.views.forge_text import inert_code, inert_line


@dataclass(frozen=True)
class Suggestion:
    """Holds lines to put in place of some whole lines of one document."""

    path: str
    lines: Lines
    old: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def place(self) -> str:
        """Return where it belongs, in Markdown."""
        return inert_line(f"{self.path}:{self.lines}")

    @property
    def diff(self) -> str:
        """Return the change as the rows of a diff."""
        return "\n".join([*(f"-{line}" for line in self.old), *(f"+{line}" for line in self.new)])


def as_diffs(suggestions: Sequence[Suggestion]) -> list[str]:
    """Return paragraphs that show suggestions where no forge can offer to apply them."""
    return [
        f"Suggested for {each.place}\n\n{inert_code(each.diff, 'diff')}" for each in suggestions
    ]


def suggestions_between(path: str, old: list[str], new: list[str]) -> list[Suggestion]:
    """Return the suggestions that turn one version of a document's lines into another."""
    runs: list[Run] = []
    for run in map(_with_a_line, changed_lines(old, new)):
        # GitHub cannot apply two suggestions that share a line, and neighbours read better as one.
        if runs and not "".join(old[runs[-1].old_end : run.old_start]).strip():
            runs[-1] = runs[-1]._replace(old_end=run.old_end, new_end=run.new_end)
        else:
            runs.append(run)
    return [
        Suggestion(
            path, Lines(start + 1, end), tuple(old[start:end]), tuple(new[new_start:new_end])
        )
        for start, end, new_start, new_end in runs
    ]


def _with_a_line(run: Run) -> Run:
    """Widen a pure insertion to the line before it, or at the top to the line after."""
    if run.old_start < run.old_end:
        return run
    if run.old_start == 0:
        return run._replace(old_end=run.old_end + 1, new_end=run.new_end + 1)
    return run._replace(old_start=run.old_start - 1, new_start=run.new_start - 1)
