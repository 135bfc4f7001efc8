"""Holds the documents of a design as the checks read them."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, File


@dataclass(frozen=True)
class DesignProse:
    """Holds one version of a design, which may be a single file, and what is known around it."""

    document: Document
    files_in_folder: frozenset[str] | None = None
    """Every path that exists under the design's root, or None if that is not known."""
    context: Sequence[str] = ()
    """The texts of related documents, which are not checked."""

    @cached_property
    def prose(self) -> dict[File, Prose]:
        """Return the prose of each document, in order. Code and data have none."""
        return {
            file: Prose(file.document, self.document)
            for file in self.document.files
            if file.document.syntax is not Syntax.VERBATIM
        }

    @cached_property
    def files(self) -> dict[str, File]:
        """Return every document by its name."""
        return {file.name: file for file in self.document.files}


def base_name(path: str) -> str:
    """Return the last step of a path, in lower case."""
    return posixpath.basename(path).lower()


def path_from(file: File, relative_path: str) -> str:
    """Return the path from the design's root that a path written in this document means."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(file.name), relative_path))
