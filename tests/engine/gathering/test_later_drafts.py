"""A design that is under review is read again, from its files or from a commit."""

from pathlib import Path

import pytest

from drafthouse_tui.engine.start.gathering import (
    NoRepositoryError,
    NotAtReferenceError,
    UnknownReferenceError,
    gather_again,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design
from drafthouse_tui.spec.joined import parted
from tests.engine.gathering.support import gathered, names, write_named
from tests.support.designs import DOCUMENTS
from tests.support.reviews import commit_all, git


def test_an_unchanged_design_is_the_same_and_has_no_notes(folder, spec):
    write_named(folder, "flow.svg")
    for first in (gathered(folder), gathered(spec)):
        assert gather_again(first.original) == Design(first.text, first.original)


def test_new_files_are_taken_and_deleted_ones_are_gone(folder):
    first = gathered(folder)
    write_named(folder, "risks.md")
    (folder / "design.md").unlink()
    (folder / "tasks.md").write_text("")
    again = gather_again(first.original)
    assert names(again) == ["risks.md", "specs/send/spec.md"]
    assert again.notes == [
        "New in this draft: risks.md.",
        "Gone from this draft: design.md, tasks.md.",
        "Left out: tasks.md (empty).",
    ]


def test_known_documents_keep_their_order_when_the_kind_of_folder_changes():
    first = gathered(write_named("send", "research.md", "spec.md"))
    write_named("send", "plan.md")
    assert names(gather_again(first.original)) == ["research.md", "plan.md", "spec.md"]


def test_a_named_file_may_be_deleted_until_none_is_left(folder):
    first = gathered(folder / "tasks.md", folder / "design.md")
    (folder / "tasks.md").unlink()
    again = gather_again(first.original)
    assert parted(again.text) == {"design.md": DOCUMENTS["design.md"]}
    assert again.notes == ["Gone from this draft: tasks.md."]
    (folder / "design.md").unlink()
    with pytest.raises(InputError, match="is gone"):
        gather_again(again.original)


@pytest.mark.parametrize("argument", ["plan", "plan/a.md"])
def test_a_known_file_keeps_its_encoding(argument):
    file = write_named("plan", "a.md") / "a.md"
    file.write_bytes("# Да\n".encode("koi8-r"))
    first = gathered(argument, encoding="koi8-r")
    file.write_bytes("# Да, но\n".encode("koi8-r"))
    assert gather_again(first.original).text.endswith("# Да, но\n")


def test_a_known_file_that_cannot_be_read_does_not_pass_for_deleted():
    first = gathered(write_named("plan", "a.md", "api.yaml"))
    Path("plan/api.yaml").write_bytes(b"\0\x01\x02\xff" * 9)
    with pytest.raises(InputError, match=r"api\.yaml is binary"):
        gather_again(first.original)


def test_a_moved_design_and_one_from_stdin_say_what_to_do(folder, spec):
    for path in (folder, spec):
        first = gathered(path)
        path.rename(f"{path}.moved")
        with pytest.raises(InputError, match="If it was moved"):
            gather_again(first.original)
    with pytest.raises(InputError, match="came on stdin"):
        gather_again(Design.of_file(Path("-"), b"# Plan\n").original)


@pytest.mark.parametrize("path", ["docs", "docs/index.md"])
def test_a_ref_is_looked_up_again_from_any_folder(repository, tmp_path, monkeypatch, path):
    first = gathered(f"main:{path}")
    Path("docs/index.md").write_text("# Committed\n")
    commit = commit_all(repository, "Second draft")
    Path("docs/index.md").write_text("# Only saved\n")
    monkeypatch.chdir(tmp_path)
    again = gather_again(first.original)
    assert again.text.endswith("# Committed\n")
    assert type(again.original) is type(first.original)
    assert (again.original.reference, again.original.commit) == ("main", commit)


def test_a_design_on_disk_is_read_at_a_ref(repository):
    again = gather_again(gathered("docs").original, "draft")
    assert names(again) == ["index.md", *(f"sending/{name}" for name in DOCUMENTS)]
    assert again.original.reference == "draft"


def test_a_link_to_a_file_is_read_at_a_ref_as_that_file(repository, tmp_path):
    (tmp_path / "link.md").symlink_to(repository / "docs/index.md")
    assert gather_again(gathered(tmp_path / "link.md").original, "main").text == "# Index\n"


@pytest.mark.parametrize("path", ["new", "new/a.md"])
def test_each_failure_at_a_ref_has_its_own_error(repository, tmp_path, path):
    write_named(tmp_path, "new/a.md")
    with pytest.raises(NoRepositoryError):
        gather_again(gathered(tmp_path / path).original, "main")
    original = gathered(write_named(repository, "new/a.md") / path).original
    with pytest.raises(UnknownReferenceError, match=r"no commit 'nowhere'.*shallow"):
        gather_again(original, "nowhere")
    with pytest.raises(NotAtReferenceError):
        gather_again(original, "main")
    Path("new/a.md").write_text("\n")
    commit_all(repository, "An empty start")
    with pytest.raises(NotAtReferenceError):
        gather_again(original, "main")


def test_a_worktree_is_read_at_a_ref(repository, tmp_path):
    git(repository, "worktree", "add", "-q", str(tmp_path / "other"), "draft")
    original = gathered(tmp_path / "other/docs").original
    assert names(gather_again(original, "main")) == ["index.md"]
