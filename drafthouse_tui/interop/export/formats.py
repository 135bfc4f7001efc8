"""Lists the forms in which a review can be exported, for every client that offers them."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path

from drafthouse_tui.store.source import StoredReview, open_source

RULINGS = "rulings"
"""The one other form. It has a place of its own, and `engine.rulings_export` makes it."""


class Format(StrEnum):
    """Names a form of export. The value is what `--format` takes."""

    MARKDOWN = "md"
    HTML = "html"
    SARIF = "sarif"
    COMMENTS = "comments"

    @property
    def suffix(self) -> str:
        """Return what the name of a file in this form ends in, after a dot."""
        return "comments.md" if self is Format.COMMENTS else self.value


def exported(folder: Path, form: Format, *, omit_suppressed: bool = False) -> str:
    """Return the export of the review that is stored in a folder. This blocks."""
    # The screen names the formats long before it needs to write one.
    from drafthouse_tui.interop.export import comments, html, markdown, sarif

    renderers: dict[Format, Callable[[StoredReview], str]] = {
        Format.MARKDOWN: markdown.to_markdown,
        Format.HTML: html.to_html,
        Format.SARIF: partial(sarif.to_sarif, omit_suppressed=omit_suppressed),
        Format.COMMENTS: comments.to_comments,
    }
    with open_source(folder) as source:
        return renderers[form](source)
