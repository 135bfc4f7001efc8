"""`watch` reads a workspace of the design-review tool, and checks its evidence.

The workspaces that are made here are model-written, after that tool's documented format.
"""

import json
import shutil

import pytest

from drafthouse_tui.engine.start.requests import WatchWorkspace
from tests.support.agents import write
from tests.support.reviews import SPEC, commit_all, git
from tests.support.screen import running

RAISED = (
    "### R1-01: It hangs\nLOCATION: §1\nPRIORITY: HIGH\n\nFor ever.\n\n"
    "### R1-02: No owner\nLOCATION: §2\nPRIORITY: MEDIUM\n\nWho?\n\n### R1-03: Vague\n\nVery.\n"
)
DONE = (
    "[10:00:00]   Reviewer done ($1.50)\n[10:00:01]   Implementor done ($0.25)\n"
    "[10:00:02]   Reviewer done ($1.00)\n[10:00:03] REVIEW DONE\n"
)
BEFORE = "--date=2019-06-01T12:00:00"


def sidecar(*events):
    """Return the text of a reply's .jsonl file, which opens with its schema version."""
    header = {"event": "schema_version", "version": 1}
    return "".join(json.dumps(event) + "\n" for event in (header, *events))


@pytest.fixture
def workspace(tmp_path):
    """Give a workspace in which two fixes are claimed, and only §1 has changed.

    Its spec's repository has an earlier review's commits too.
    """
    project = tmp_path / "project"
    folder = tmp_path / "reviews" / "payments-20200101-000000"
    spec = write(project / "spec.md", SPEC.replace("later", "never"))
    git(project, "init", "-q")
    commit_all(project, "Start", BEFORE)
    spec.write_text(SPEC)
    commit_all(project, "docs: spec revised — review round 1", BEFORE)
    spec.write_text(SPEC.replace("until the gateway answers", "30 s"))
    sha = commit_all(project, "Bound it")[:7]
    commit_all(project, "docs: spec revised — review round 1")
    write(folder / "responses/reviewer-1.md", RAISED)
    claims = "".join(
        f"### R1-0{number}: FIXED\nEVIDENCE: §{number} | commit:{sha} | lines:1-9\n\nDone.\n\n"
        for number in (1, 2)
    )
    write(folder / "responses/implementor-1.md", claims + "### R1-03: ESCALATED\nYours.\n")
    write(folder / "responses/reviewer-2.md", "- R1-01: resolved\n- R1-02: resolved\n")
    write(folder / "progress.log", DONE)
    (folder / "spec.md").symlink_to(spec)
    return folder


def test_we_check_its_evidence_where_the_history_is_there(workspace, cli):
    before = sorted(workspace.rglob("*"))
    result = cli("watch", workspace, "--headless", "--json")
    assert result.statuses == {"R1-01": "resolved", "R1-02": "open", "R1-03": "flagged"}
    assert [point["evidence"] for point in result.json["points"]][:2] == [
        [{"location": "§1", "verdict": "changed"}],
        [{"location": "§2", "verdict": "unchanged"}],
    ]
    assert result.code == 0
    assert result.outcome == "unresolved"
    assert result.json["notice"] is None
    assert result.json["running"] is False
    assert result.json["usage"]["cost_usd"] == 2.75
    assert result.json["points"][2]["priority"] == "LOW"
    assert sorted(workspace.rglob("*")) == before


def verdicts(result):
    """Return the verdict on each claim of evidence, in the order of the points."""
    found = []
    for point in result.json["points"]:
        found += [claim["verdict"] for claim in point["evidence"]]
    return found


def test_another_branch_proves_nothing(workspace, cli, tmp_path):
    project = tmp_path / "project"
    ours = git(project, "rev-parse", "HEAD~1").strip()
    git(project, "checkout", "-q", "-b", "side", "HEAD~2")
    write(project / "spec.md", SPEC.replace("later", "by post"))
    commit_all(project, "Elsewhere", "--date=2019-12-01T12:00:00")
    git(project, "checkout", "-q", "-b", "review", "HEAD~1")
    git(project, "checkout", ours, "spec.md")
    sha = commit_all(project, "Bound it again")
    reply = workspace / "responses/implementor-1.md"
    reply.write_text(reply.read_text().replace(ours[:7], sha[:7]))
    assert verdicts(cli("watch", workspace, "--json")) == ["changed", "unchanged"]


def test_a_commit_from_before_the_review_proves_nothing(workspace, cli, tmp_path):
    ours, old = git(tmp_path / "project", "rev-parse", "HEAD~1", "HEAD~2").split()
    reply = workspace / "responses/implementor-1.md"
    reply.write_text(reply.read_text().replace(ours[:7], old[:7]))
    assert verdicts(cli("watch", workspace, "--json")) == ["changed", "unchanged"]


def test_a_point_that_the_sidecar_lacks_still_counts(workspace, cli):
    write(
        workspace / "responses/reviewer-1.jsonl",
        sidecar({"event": "round_signal", "signal": "APPROVED"}),
    )
    result = cli("watch", workspace, "--json")
    assert len(result.statuses) == 3
    assert "R1-01 is in the reply, but not" in result.json["warnings"][0]


def test_a_crash_is_told_even_where_no_turn_is_due(workspace, cli):
    shutil.rmtree(workspace / "responses")
    write(
        workspace / "responses/reviewer-1.jsonl",
        sidecar({"event": "round_signal", "signal": "APPROVED"}),
    )
    write(workspace / "progress.log", "[10:00:00] REVIEW CRASHED\n")
    assert "REVIEW CRASHED" in cli("watch", workspace, "--json").json["warnings"][0]
    write(workspace / "responses/reviewer-2.md", RAISED)
    result = cli("watch", workspace, "--json")
    assert result.outcome == "incomplete"
    assert "REVIEW CRASHED" in result.json["reason"]


@pytest.mark.parametrize("gone", ["project", "project/.git"])
def test_and_say_so_where_it_is_not(workspace, cli, tmp_path, gone):
    shutil.rmtree(tmp_path / gone)
    result = cli("watch", workspace, "--json")
    assert result.json["points"][0]["evidence"][0]["verdict"] == "unchecked"
    assert "not checked" in result.json["notice"]
    assert "Evidence not checked" in cli("watch", workspace, "--headless").out


def test_a_reply_is_provisional_until_its_sidecar_appears_and_its_own_words_outrank_that(
    workspace, cli
):
    write(workspace / "progress.log", DONE + "[11:00:00] Resumed\n")
    write(workspace / "responses/reviewer-2.md", "- R1-01: not resolved\n")
    result = cli("watch", workspace, "--json")
    assert result.statuses["R1-01"] == "addressed"
    assert result.outcome == "incomplete"
    assert result.json["running"] is True
    events = [
        {"event": "confirmation", "id": name, "verdict": "resolved"} for name in ("R1-01", "R7-07")
    ]
    write(
        workspace / "responses/reviewer-2.jsonl",
        sidecar(*events, {"event": "chunk_end"}, {"event": "new"}) + '{"eve',
    )
    result = cli("watch", workspace, "--json")
    assert result.statuses["R1-01"] == "contested"
    for words in (
        "the reviewer wrote",
        "no point R7-07",
        "unknown event, 'new'",
        "line 6 of its sidecar",
    ):
        assert words in " ".join(result.json["warnings"])


def test_a_run_that_broke_off_or_said_nothing_is_never_clean(workspace, cli):
    write(workspace / "progress.log", "[10:00:00] REVIEW CRASHED\n")
    assert "REVIEW CRASHED" in cli("watch", workspace, "--json").json["reason"]
    shutil.rmtree(workspace / "responses")
    write(workspace / "progress.log", DONE)
    write(workspace / "responses/reviewer-1.md", "I could not read the file.")
    assert cli("watch", workspace, "--json").outcome == "incomplete"
    assert cli("watch", workspace.parent, "--json").code == 2


def test_the_workspace_that_the_real_tool_wrote(shared, cli):
    result = cli("watch", shared / "corpus/design-review-workspace", "--json")
    assert result.statuses == {
        "R1-01": "resolved",
        "R1-02": "contested",
        "R1-03": "accepted",
        "R1-04": "flagged",
    }
    assert result.outcome == "unresolved"
    assert result.json["usage"]["cost_usd"] == 6
    assert "not checked" in result.json["notice"]


async def test_it_grows_on_screen_and_cannot_be_changed(workspace):
    write(workspace / "progress.log", "[10:00:00] Started\n")
    async with running(WatchWorkspace(workspace)) as driver:
        await driver.sees("following: reviewer next")
        assert "waits 30 s" in driver.words(driver.panes.spec)
        write(
            workspace / "responses/reviewer-2.jsonl",
            sidecar({"event": "confirmation", "id": "R1-01", "verdict": "resolved"}),
        )
        await driver.sees("R1-01 resolved", driver.panes.debate)
        await driver.press("[", "d")
        await driver.until(lambda: driver.styled_as(driver.app.palette.added) == "30 s")
        await driver.press("escape", "[")
        assert "until the gateway answers" in driver.words(driver.panes.spec)
        for keys in ("e", "a", "E", "Fy"):
            await driver.press(*keys)
            await driver.sees("workspace of another tool")
