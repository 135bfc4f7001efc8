"""Checks results on real documents, which live beside the checkout and not in it."""

import hashlib
import json
import shlex
import sys

import pytest

from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.agents.rules.turns import CHECKS
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document


def test_every_evidence_verdict(cli, shared):
    checked = 0
    for case in sorted((shared / "corpus/evidence").iterdir()):
        claims = json.loads((case / "expected.json").read_text())["claims"]
        rows = cli("evidence", case / "before.md", case / "after.md", *claims, "--json").json
        assert {row["location"]: row["verdict"] for row in rows} == claims, case.name
        checked += len(rows)
    assert checked == 172


def test_the_replayed_review(cli, shared):
    folder = shared / "corpus/reviews/sparse-index"
    expected = json.loads((folder / "expected.json").read_text())
    agent = "command:" + shlex.join(
        [sys.executable, str(shared / "tools/replay_agent.py"), str(folder)]
    )
    result = cli("review", folder / expected["spec"], "--reviewer", agent, "--json")
    assert result.statuses == expected["statuses"]
    assert result.outcome == expected["outcome"]
    assert result.code == 3
    assert hashlib.sha256(result.file("spec.md").encode()).hexdigest() == expected["spec_sha256"]
    assert len(result.events("call_ended")) == 5
    assert result.json["warnings"] == []
    assert all(point["grounded"] for point in result.json["points"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("kep-1040.md", [("TODO", 1596), ("TODO", 2714), ("Section", 3028)]),
        ("kep-1393.md", []),
        ("pep-0723.rst", []),
        ("rust-rfc-2052.md", [("TODO", 420)]),
        ("rust-rfc-2789.md", []),
    ],
)
def test_what_the_rules_find(shared, name, expected):
    """Each expected finding was read against its document (model-labelled)."""
    document = read_document((shared / "corpus/specs" / name).read_text(), Syntax.of(name))
    prose = Prose(document)
    found = []
    for check in CHECKS:
        for finding in check.find(prose):
            line = document.line_at(finding.span.start) + 1
            found.append((check.title.split()[0], line))
    assert found == expected
