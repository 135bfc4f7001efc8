"""A review that was stored in format 2 opens, and can be carried on."""

import json

from drafthouse_tui.spec.joined import parted
from tests.store.test_format_1 import contains
from tests.support.designs import write_files
from tests.support.reviews import ROOT, answer, git


def test_a_review_stored_in_format_2_opens_whole_and_goes_on(cli, home, tmp_path, agent):
    """Never remake this fixture: every later version must open it as it is."""
    fixtures = ROOT / "tests/fixtures"
    folder = home / "reviews/notifications-000002"
    folder.parent.mkdir(parents=True)
    git(folder.parent, "clone", "-q", "--branch", "main", fixtures / "format-2.bundle", folder.name)

    shown = cli("show", "last", "--json")
    assert contains(shown.json, json.loads((fixtures / "format-2.json").read_text()))
    assert json.loads(shown.file("review.json"))["format_version"] == 2
    assert shown.events("issue_raised")[0]["carried_from"]
    files = {event["file"] for event in shown.events("ruling_inherited")}
    assert files == {"", "notifications/rulings.toml"}
    assert shown.events("issue_revised")
    assert shown.events("fixes_applied")
    assert "partly_answered" in {event["headway"] for event in shown.events("confirmation")}

    documents = parted(shown.file("documents.txt"))
    documents["design.md"] += "\nA second secret works for a day.\n"
    moved = write_files(tmp_path / "notifications", documents)
    agent.says(r4=answer("R2-02", "RESOLVED").replace("\n", "\nEVIDENCE: design.md\n", 1))
    rechecked = cli("recheck", "last", "--to", moved, "--reviewer", agent.name, "--json")
    assert rechecked.outcome == "clean"
    for command in (["export", "last", "--format", "sarif"], ["verify", "last"]):
        assert cli(*command).code == 0
