"""Evidence that the first release proved still counts, although documents are now read better."""

import pytest

from drafthouse_tui.audit.first_release import counted_in_first_release
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.joined import joined

PLAIN = "Relay\n\n1. Sending\n\n   It waits for ever.\n"
TWINS = "## Examples\n\nIt waits for ever.\n\n## Appendix A: Examples\n\nNone.\n"


def versions(name, text):
    return [Document(each, Syntax.of(name)) for each in (text, text.replace("for ever", "5 s"))]


@pytest.mark.parametrize(
    ("name", "text", "location"),
    [
        ("spec.txt", PLAIN, "Preamble"),
        ("documents.txt", joined({"a.md": "Text.\n", "b.txt": PLAIN}), "b.txt > Preamble"),
        ("spec.adoc", "Relay\n=====\n\nIt waits for ever.\n", "Preamble"),
        ("spec.md", TWINS, "Examples"),
    ],
)
def test_what_was_proven_then(name, text, location):
    assert check_evidence(*versions(name, text), location) is not EvidenceVerdict.CHANGED
    assert counted_in_first_release(*versions(name, text), location)


@pytest.mark.parametrize(
    ("name", "text", "location"),
    [
        ("spec.txt", PLAIN, "Storage"),
        ("spec.adoc", "Intro.\n\n== A\n\nIt waits for ever.\n", "Preamble"),
        ("spec.md", "## A\n\nIt waits for ever.\n\n## B\n\nNone.\n", "B"),
        ("spec.md", "## A\n\nIt waits for ever.\n\n## A\n\nNone.\n", "A"),
    ],
)
def test_what_never_was(name, text, location):
    assert not counted_in_first_release(*versions(name, text), location)
