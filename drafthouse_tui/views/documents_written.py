"""Names the documents that an apply or an undo writes."""

from collections.abc import Sequence


def documents_in(design: str, documents: Sequence[str], most: int | None = None) -> str:
    """Return words such as "design.md and tasks.md in sending/", or only the design's name.

    Past the `most` that there is room for, documents are counted and not named.
    """
    if not documents:
        return design
    names = list(documents[:most])
    if unnamed := len(documents) - len(names):
        names.append(f"{unnamed} more")
    *others, last = names
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"{listed} in {design}"
