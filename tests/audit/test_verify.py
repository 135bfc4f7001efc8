"""`verify` passes an honest record, and names the first commit of one that was altered."""

import json
from contextlib import closing
from datetime import datetime

import pytest

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import sha256
from tests.support.debates import REPAIRED_DEBATE
from tests.support.reviews import SPEC, commit_all, git

AS_SOMEONE = ("-c", "user.name=t", "-c", "user.email=t@example.org")


def files_at(repository, commit):
    """Return the text of every file in a commit, by its name."""
    return {name: repository.read(commit.sha, name) for name in repository.tree(commit.sha)}


def forge_ledger(forged, files):
    """Add a commit's new ledger lines to `forged` with hashes that fit, and return its text."""
    for text in files["ledger.jsonl"].splitlines()[len(forged) :]:
        line = json.loads(text)
        if "files" in line:
            line["files"] = {name: sha256(files[name]) for name in line["files"]}
        line["previous"] = sha256(forged[-1]) if forged else ""
        forged.append(json.dumps(line))
    return "".join(f"{line}\n" for line in forged)


def rewrite(folder, index, name, old, new, *, reseal=False):
    """Alter a file in one commit and every later one, and return that commit's new short id.

    With `reseal`, the ledger is forged to match.
    """
    repository = Repository(folder)
    commits = [(commit, files_at(repository, commit)) for commit in repository.log()]
    git(folder, "update-ref", "-d", "refs/heads/main")
    parent = None
    forged = []
    for number, (commit, files) in enumerate(commits):
        if number >= index:
            assert old in files[name]
            files[name] = files[name].replace(old, new)
        if reseal:
            files["ledger.jsonl"] = forge_ledger(forged, files)
        written = repository.commit(parent, commit.subject, commit.trailers, files, datetime.now())
        parent = written.sha
    git(folder, "reset", "-q", "--hard")
    return repository.log()[index].sha[:12]


@pytest.mark.parametrize(
    ("index", "name", "old", "new", "reseal", "says"),
    [
        (
            1,
            "debate.jsonl",
            "It hurts",
            "It helps",
            False,
            "debate.jsonl is not what the ledger says",
        ),
        (
            3,
            "debate.md",
            "It hurts",
            "It helps",
            False,
            "debate.md was changed, and not only added to",
        ),
        (1, "turns/001-round-1-reviewer.reply.md", "HIGH", "LOW", False, "does not have the hash"),
        (
            1,
            "turns/001-round-1-reviewer.prompt.md",
            "reviewer",
            "friend",
            True,
            "does not have the hash",
        ),
        (4, "turns/001-round-1-reviewer.reply.md", "HIGH", "LOW", True, "reply.md was changed"),
        (
            4,
            "debate.jsonl",
            '"verdict":"resolved"',
            '"verdict":"contested"',
            False,
            "not what the ledger says",
        ),
        (
            3,
            "debate.jsonl",
            '"location":"§1","verdict"',
            '"location":"§2","verdict"',
            True,
            "but it is unchanged",
        ),
        (3, "spec.md", "Support", "Nobody", True, "recorded edits do not give"),
        (1, "ledger.jsonl", "has not read", "has read", False, "chain of ledger.jsonl is broken"),
        (4, "summary.md", "needs_human", "clean", False, "summary.md is not what"),
    ],
)
def test_verify_names_the_first_commit_that_was_altered(
    review, cli, index, name, old, new, reseal, says
):
    folder = review(**REPAIRED_DEBATE).folder
    assert cli("verify", "last").out.startswith("Intact: 5 commits, 4 calls, 1 evidence verdict.")
    commit = rewrite(folder, index, name, old, new, reseal=reseal)
    result = cli("verify", "last")
    assert result.code == 1, result.out
    assert f"Altered at commit {commit}" in result.out, result.out
    assert says in result.out, result.out


def test_verify_tells_a_stray_edit_from_a_commit_and_allows_a_file_of_your_own(review, cli):
    folder = review(**REPAIRED_DEBATE).folder
    (folder / "notes.txt").write_text("Mine.")
    git(folder, "add", ".")
    commit_all(folder, "My notes")
    cli("decide", "last", "R1-02", "--defer")
    assert cli("verify", "last").code == 0
    (folder / "debate.md").write_text("Nothing happened.")
    git(folder, "add", ".")
    assert "debate.md in the folder differs" in cli("verify", "last").out
    commit_all(folder, "Tidy")
    assert "(Tidy)" in cli("verify", "last").out


def test_verify_catches_a_forged_trailer_and_an_unfinished_ledger_line(review, cli):
    folder = review(**REPAIRED_DEBATE).folder
    message = git(folder, "log", "-1", "--format=%B")
    forged = message.replace("Role: reviewer", "Role: person")
    git(folder, *AS_SOMEONE, "commit", "-q", "--amend", "-m", forged)
    assert "trailers are not" in cli("verify", "last").out
    git(folder, *AS_SOMEONE, "commit", "-q", "--amend", "-m", message)
    with (folder / "ledger.jsonl").open("a") as ledger:
        ledger.write('{"kind": "action", "by": "boss"}')
    commit_all(folder, "More")
    assert "unfinished" in cli("verify", "last").out


def test_verify_holds_after_every_kind_of_action_and_with_other_wording(
    review, cli, spec, monkeypatch
):
    with closing(Record.open(review(**REPAIRED_DEBATE).folder, write=True)) as record:
        spec.write_text(SPEC + "More.\n")
        revisions.merge_original(record)
        revisions.edit(record, SPEC, SPEC.replace("Support", "Staff"))
        revisions.revert(record, "R1-01")
        person.raise_point(record, None, "Mine", Priority.LOW)
    cli("fork", "last", "--round", 2)
    monkeypatch.setattr("drafthouse_tui.views.markdown.describe", None)
    assert cli("verify", "last").out.startswith("Intact: 10 commits")
