"""Restates an implementer's fixes as whole lines to put in place of the author's."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point
from drafthouse_tui.files.pull_request import Lines
from drafthouse_tui.forge.authors_text import AuthorsText
from drafthouse_tui.spec.comparing.runs import Run
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.merging.carrying import carry_change
from drafthouse_tui.spec.splices import changed_lines
from drafthouse_tui.store.fixes import text_before
from drafthouse_tui.store.source import ReviewSource


@dataclass(frozen=True)
class Suggestion:
    """Holds lines to put in place of some whole lines of one document."""

    path: str
    lines: Lines
    old: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def diff(self) -> str:
        """Return the change as the rows of a diff."""
        return "\n".join([*(f"-{line}" for line in self.old), *(f"+{line}" for line in self.new)])


def suggestions_for(
    point: Point, source: ReviewSource, authors: AuthorsText
) -> list[Suggestion] | None:
    """Return what a point's fixes alone would change in the author's text.

    That is nothing if the text has them already. It is None if they cannot be made there, as when
    they rewrite words that another point's fix brought in.
    """
    fixed = authors.text
    for fix in source.state.kept_fixes:
        if fix.id != point.id:
            continue
        before = text_before(source, fix)
        merged = carry_change(before, replayed(before, fix.edits), fixed)
        if merged.conflicts:
            return None
        fixed = merged.favouring_ours
    new_texts = parted(fixed)
    suggestions = []
    for name, old_text in parted(authors.text).items():
        if old_text != new_texts[name]:
            path = authors.path_of(name)
            suggestions += suggestions_between(
                path, _lines_of(old_text), _lines_of(new_texts[name])
            )
    return suggestions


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


def _lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
