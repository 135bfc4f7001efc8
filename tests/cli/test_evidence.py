"""`evidence` says which sections differ between two files."""

from tests.support.reviews import SPEC


def test_evidence(cli, spec, tmp_path):
    (tmp_path / "new.md").write_text(SPEC.replace("5 s", "9 s"))
    assert cli("evidence", spec, "new.md", "§1", "Refunds", "§7", "--json").json == [
        {"location": "§1", "verdict": "changed"},
        {"location": "Refunds", "verdict": "unchanged"},
        {"location": "§7", "verdict": "not_found"},
    ]
    assert cli("evidence", spec, "new.md", "§1").out.split() == ["changed", "§1"]
