"""The examples give what examples/README.md says, with their saved replies."""

import shlex
import shutil

from tests.support.reviews import ROOT

EXAMPLES = ROOT / "examples"


def replaying(name):
    return "command:" + shlex.join(["sh", str(EXAMPLES / "replay.sh"), name])


def test_one_fix_of_the_folder_changes_two_of_its_files(cli, tmp_path):
    folder = shutil.copytree(EXAMPLES / "notifications", tmp_path / "notifications")
    result = cli(folder, "--reviewer", replaying("notifications"), "--json")
    assert result.statuses == {"R1-01": "resolved", "R1-02": "resolved"}
    assert cli("apply", "last", "--without", "R1-02").code == 0
    fixed = {path.name for path in folder.iterdir() if "for 24 hours" in path.read_text()}
    assert fixed == {"requirements.md", "design.md"}
    assert "after 7 days" in (folder / "tasks.md").read_text()


def test_three_drafts_fix_two_points_half_fix_one_and_dodge_one(cli, tmp_path):
    spec = shutil.copy(EXAMPLES / "drafts/export-1.md", tmp_path / "export.md")
    cli(spec, "--implementer", "none", "--reviewer", replaying("export"))
    for number in (2, 3):
        shutil.copy(EXAMPLES / f"drafts/export-{number}.md", spec)
        printed = cli("recheck", "last").out
    assert printed.startswith("unresolved: Waiting for the author to answer R1-02, R1-04.")
    assert "24-hour promise\n      Partly answered, and no further in this draft:" in printed
    assert "exports for good\n      Changed, not answered:" in printed
    statuses = cli("show", "last", "--json").statuses
    assert [id for id, status in statuses.items() if status == "resolved"] == ["R1-01", "R1-03"]
