"""Finds the text that a design's author has, whose paths and lines the comments must name."""

from dataclasses import dataclass
from pathlib import PurePath

from drafthouse_tui.config.manifest import Manifest
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.source import StoredReview


@dataclass(frozen=True)
class AuthorsText:
    """Holds the design as its author has it, and where it lives."""

    text: str
    design_path: str
    """The file, or the folder of the documents, from the top of its repository if it has one."""

    @classmethod
    def of(cls, source: StoredReview) -> "AuthorsText":
        """Return a pull request's head as it was last read, or else the person's own files."""
        manifest = source.manifest
        if manifest.original.pull_request:
            text = source.original_text(_step_that_read_the_head(source))
        else:
            text = source.text_in_file() or source.original_text()
        return cls(text, _design_path(manifest))

    def path_of(self, document: str) -> str:
        """Return the path of the document that has this name in the review."""
        return PurePath(self.design_path, document).as_posix()


def _design_path(manifest: Manifest) -> str:
    original = manifest.original
    path = PurePath(original.path)
    if original.pull_request and path.is_relative_to(original.pull_request.root):
        return path.relative_to(original.pull_request.root).as_posix()
    if manifest.project and path.is_relative_to(manifest.project.root):
        return path.relative_to(manifest.project.root).as_posix()
    return manifest.project.name if manifest.project else manifest.spec_name


def _step_that_read_the_head(source: StoredReview) -> Step:
    """Return a step from before any apply to that head, since an apply moves `original_text`."""
    commit = source.manifest.original.commit
    found = source.steps[-1]
    if not source.state.applied:
        return found
    for step in reversed(source.steps):
        if source.manifest_at(step).original.commit != commit:
            break
        found = step
    return found
