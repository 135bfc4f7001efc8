"""Holds sample documents, and a way to edit one, for the tests of `spec`."""

from hypothesis import strategies as st

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import Edit, apply_edits, replayed

NESTED = """\
Before any heading.

# Title

## 1 Client

### 1.1 Errors

Retry once.

### Notes

Client notes.

## 2. Server

### Notes

Server notes.

## The `Vec<T>` type, a > b

Text.
"""
TABLE = "| Step | Limit |\n|---|---|\n| Scan | none |\n| Sort | none |\n"


def edited(text, find, replace, syntax=Syntax.MARKDOWN):
    """Return the text after one edit, having checked that the stored edit replays to the same."""
    document, edits = apply_edits(read_document(text, syntax), [Edit(find, replace)])
    assert replayed(text, edits) == document.text
    return document.text


# Short texts made of few pieces, so that two of them have much in common.
TEXTS = st.lists(
    st.sampled_from(["a", "timeout", "30", " ", " ", "  ", "\n", "\n\n", ".", "支", "# ", "-"]),
    max_size=40,
).map("".join)
