"""A review of `REF:PATH` gives a patch with no checkout, and is applied only where it belongs."""

import json
import shutil
from types import SimpleNamespace

import pytest

from tests.apply.faults import APPLY, UNDO
from tests.apply.three_files import AFTER, BEFORE, REPLIES, git_apply, texts_in
from tests.support import designs
from tests.support.designs import write_files
from tests.support.reviews import commit_all, fix, git


@pytest.fixture(params=["sending", "sending/design.md"])
def branch(request, cli, agent, tmp_path, monkeypatch):
    """Review a folder or a file that only the branch `idea` has."""
    project = tmp_path / "project"
    git(tmp_path, "init", "-q", "-b", "main", "project")
    commit_all(project, "Start")
    git(project, "switch", "-qc", "idea")
    write_files(project / "sending", BEFORE)
    (project / "sending/design.md").chmod(0o755)
    commit_all(project, "Propose")
    git(project, "switch", "-q", "main")
    monkeypatch.chdir(project)
    if request.param == "sending":
        agent.says(**REPLIES)
        fixed = AFTER
    else:
        one_fix = fix("R1-01", "forever", "five times", "Retries")
        agent.says(**designs.REPLIES | {"i1": one_fix})
        fixed = BEFORE | {"design.md": AFTER["design.md"]}
    assert cli("review", f"idea:{request.param}", "--reviewer", agent.name, "--json").code == 0
    return SimpleNamespace(project=project, path=request.param, fixed=fixed)


def test_the_patch_of_a_branch_needs_no_checkout(branch, tmp_path):
    git(tmp_path, "clone", "-q", "-b", "idea", "project", "clone")
    git_apply(tmp_path / "clone")
    assert texts_in(tmp_path / "clone/sending") == branch.fixed
    assert not (branch.project / "sending").exists()


def test_a_branch_is_applied_only_where_it_is_checked_out_and_the_review_then_follows_the_files(
    branch, cli
):
    sending = write_files(branch.project / "sending", BEFORE)
    refused = cli(*APPLY)
    assert refused.code == 2
    assert "does not contain that commit" in refused.err
    assert "--patch" in refused.err
    assert texts_in(sending) == BEFORE
    shutil.rmtree(sending)
    git(branch.project, "switch", "-q", "idea")
    commit_all(branch.project, "Go on")
    assert cli(*APPLY).code == 0
    assert texts_in(sending) == branch.fixed
    original = json.loads(cli("show", "last", "--json").file("review.json"))["original"]
    assert original["reference"] == original["commit"] == ""
    assert cli(*UNDO).code == 0
    assert texts_in(sending) == BEFORE
    assert cli("verify", "last").code == 0


def test_a_branch_is_applied_to_another_checkout_that_is_named(branch, cli, tmp_path):
    git(branch.project, "worktree", "add", "-q", "../tree", "idea")
    assert cli(*APPLY, "--to", tmp_path / "tree" / branch.path).code == 0
    assert texts_in(tmp_path / "tree/sending") == branch.fixed
    assert cli(*UNDO).code == 0
    assert texts_in(tmp_path / "tree/sending") == BEFORE


def test_the_patch_of_a_commit_that_is_gone_says_so(branch, cli):
    git(branch.project, "branch", "-qD", "idea")
    git(branch.project, "reflog", "expire", "--expire=now", "--all")
    git(branch.project, "prune")
    assert "Fetch idea again" in cli(*APPLY, "--patch").err
