"""Checks the verdict on a claim that a section has changed."""

import pytest

from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.evidence import check_evidence, sections_changed
from tests.support.documents import NESTED


def verdict(before, after, location):
    return check_evidence(read_document(before), read_document(after), location)


@pytest.mark.parametrize(
    ("old", "new", "location", "expected"),
    [
        ("Retry once.", "Retry twice.", "§1.1", "changed"),
        ("Retry once.", "Retry twice.", "§1", "changed"),
        ("Retry once.", "Retry twice.", "§2", "unchanged"),
        ("Retry once.", "Retry\n   once.\n", "§1.1", "unchanged"),
        ("Retry once.\n", "", "Errors", "changed"),
        ("### 1.1 Errors\n\nRetry once.\n", "", "Errors", "changed"),
        ("### 1.1 Errors", "### 1.1 Limits\n\nTen.\n\n### 1.2 Errors", "Limits", "changed"),
        ("### 1.1 Errors", "### 1.1 Limits\n\nTen.\n\n### 1.2 Errors", "§1.2", "unchanged"),
        ("1.1 Errors", "1.7 Errors", "§1", "unchanged"),
        ("1.1 Errors", "1.7 Errors", "§1.1", "unchanged"),
        ("Server notes.", "Client notes.", "Server > Notes", "changed"),
        ("Server notes.", "More.", "Notes", "ambiguous"),
        ("## 2. Server", "## 2. Backend", "Notes [2]", "unchanged"),
        ("Before any", "After no", "Preamble", "changed"),
        ("Retry once.", "Retry twice.", "Elsewhere", "not_found"),
    ],
)
def test_evidence(old, new, location, expected):
    assert verdict(NESTED, NESTED.replace(old, new), location) == expected


def test_list_numbers_are_numbering_but_quantities_are_text():
    assert verdict("# A\n1. x\n1. y\n", "# A\n1. x\n2. y\n", "A") == "unchanged"
    assert verdict("# A\n## 30 second limit\n", "# A\n## 60 second limit\n", "A") == "changed"
    wrapped = "# A\nWait for\n30. Then stop.\n"
    assert verdict(wrapped, wrapped.replace("30", "60"), "A") == "changed"


def test_twin_sections_are_compared_in_order():
    before = "# N\na\n# N\nb\n"
    after = "# N\na\n# N\na\n"
    assert [verdict(before, after, f"N [{n}]") for n in (1, 2)] == ["unchanged", "changed"]


def test_sections_changed_names_the_innermost():
    after = NESTED.replace("Server notes.", "More.").replace(
        "### 1.1 Errors\n\nRetry once.\n\n", ""
    )
    assert sections_changed(read_document(NESTED), read_document(after)) == [
        "2. Server > Notes",
        "1.1 Errors",
    ]
