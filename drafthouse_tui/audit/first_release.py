"""Judges evidence as the first release did, so that the reviews which it stored still verify.

It read every `.txt` file as Markdown, knew no underlined titles in AsciiDoc, and took "Appendix A"
and Chinese or Japanese numbers for part of a title. A location could so mean a wider section than
it does now, or one section where it now means two.
"""

import re

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import PREAMBLE, Document
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.file_names import changed_files, places_to_look
from drafthouse_tui.spec.locations import locate

_MARKED_TITLE = re.compile(r"^[=#]{1,6}[ \t]+\S", re.MULTILINE)


def counted_in_first_release(before: Document, after: Document, location: str) -> bool:
    """Return whether the section that `location` then meant differs between two versions."""
    changed = {new.name: (old.document, new.document) for old, new in changed_files(before, after)}
    names = [file.name for file in after.files]
    return any(
        _was_changed_in_file(*changed[name], within)
        for name, within in places_to_look(names, location)
        if name in changed
    )


def _was_changed_in_file(before: Document, after: Document, location: str) -> bool:
    if after.syntax in (Syntax.TEXT, Syntax.MDX):
        before = Document(before.text, Syntax.MARKDOWN)
        after = Document(after.text, Syntax.MARKDOWN)
    if after.syntax is Syntax.ASCIIDOC and location == PREAMBLE:
        return _above_marked_titles(before) != _above_marked_titles(after)
    # "Examples" meant only the section of just that name, and not "Appendix A: Examples" too.
    sections = enumerate(locate(after, location), 1)
    exact = [f"{location} [{nth}]" for nth, section in sections if section.heading == location]
    name = exact[0] if len(exact) == 1 else location
    return check_evidence(before, after, name) is EvidenceVerdict.CHANGED


def _above_marked_titles(document: Document) -> list[str]:
    return _MARKED_TITLE.split(document.text, maxsplit=1)[0].split()
