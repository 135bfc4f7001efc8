"""`REF:PATH` reads a design from a commit, with no checkout."""

from pathlib import Path

import pytest

from drafthouse_tui.files.original import Original
from drafthouse_tui.git.gitpython import IsolatedGit
from drafthouse_tui.spec.joined import parted
from tests.engine.gathering.support import gathered, names, refusal, write_named
from tests.support.designs import DOCUMENTS, REPLIES, write_files
from tests.support.reviews import commit_all, git

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_branch_is_reviewed_and_its_repository_is_not_written(repository, cli, agent):
    before = contents(repository)
    agent.says(**REPLIES)
    result = cli("review", "draft:docs/sending/", "--reviewer", agent.name, "--json")
    assert result.outcome == "clean"
    assert "from the folder sending/ at draft: design.md" in result.err
    assert contents(repository) == before


def test_a_file_knows_its_ref_and_its_place_in_the_work_tree(repository):
    design = gathered("draft:docs/sending/tasks.md")
    assert design.text == DOCUMENTS["tasks.md"]
    assert isinstance(design.original, Original)
    assert design.original.path == str(repository / "docs/sending/tasks.md")
    assert design.original.reference == "draft"
    assert design.original.commit == git(repository, "rev-parse", "draft").strip()


@pytest.mark.parametrize(
    "argument",
    [
        "draft:docs/sending",
        "draft:./sending",
        "draft:sending",
        "draft:../docs/sending",
        "refs/heads/draft:docs/sending",
        "draft^{/Dra:*ft}:docs/sending",
    ],
)
def test_a_path_counts_from_the_top_or_else_from_here(repository, monkeypatch, argument):
    monkeypatch.chdir("docs")
    design = gathered(argument)
    assert parted(design.text) == DOCUMENTS
    assert design.original.path == str(repository / "docs/sending")


def test_the_top_comes_before_the_current_folder(repository, monkeypatch):
    write_named(repository, "index.md")
    commit_all(repository, "Another index")
    monkeypatch.chdir("docs")
    assert gathered("main:index.md").text == "# index.md\n"
    assert gathered("main:./index.md").text == "# Index\n"
    assert names(gathered("main:")) == ["docs/index.md", "index.md"]
    assert names(gathered("main:.")) == ["index.md"]


def test_several_paths_at_one_ref(repository):
    design = gathered("draft:docs/sending/specs", "draft:docs/index.md")
    assert names(design) == ["sending/specs/send/spec.md", "index.md"]
    assert design.original.selected == ("sending/specs", "index.md")


def test_a_file_with_a_colon_in_its_name_is_a_file(repository):
    write_named(repository, "main:docs")
    assert gathered("main:docs").text == "# main:docs\n"


def test_names_that_git_could_take_for_patterns_are_only_names(repository):
    write_named(repository, ':(top)[a]*/é "x".md', "a/other.md")
    commit_all(repository, "Odd names")
    assert names(gathered("main::(top)[a]*")) == ['é "x".md']


def test_what_a_commit_only_points_to_is_left_out(repository):
    write_files(repository, {"docs/big.md": LFS_POINTER})
    Path("docs/link.md").symlink_to("index.md")
    git(repository, "init", "-q", "docs/theme")
    commit_all(repository / "docs/theme", "Theme")
    commit_all(repository, "Pointers")
    design = gathered("main:docs")
    assert names(design) == ["index.md"]
    assert design.notes[1] == (
        "Left out: link.md (link); theme/ (another repository); big.md (Git LFS pointer)."
    )
    assert "is a link" in refusal("main:docs/link.md")
    assert "is a submodule" in refusal("main:docs/theme")
    assert "Git LFS" in refusal("main:docs/big.md", "main:docs/index.md")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere:docs"], "no commit 'nowhere'"),
        (["--all:docs"], "no commit '--all'"),
        (["^main:docs"], "no commit '^main'"),
        (["main..draft:docs"], "no commit 'main..draft'"),
        (["notes 10:30.md"], "There is no file called notes 10:30.md."),
        (["/notes/10:30.md"], "There is no file called /notes/10:30.md. Check the path."),
        ([":docs"], "There is no file called :docs."),
        (["main:docs/sending"], "There is no docs/sending at main"),
        (["main:../outside"], "There is no ../outside at main"),
        (["main:docs", "draft:docs"], "the same ref before every path"),
        (["docs/index.md", "draft:docs"], "the same ref before every path"),
    ],
)
def test_a_bad_ref_or_path_is_refused(repository, arguments, words):
    assert words in refusal(*arguments)


def test_outside_a_repository_a_colon_is_probably_a_typing_mistake():
    message = refusal("main:design.md")
    assert message.startswith("There is no file called main:design.md. Check the path.")
    assert "inside a git repository" in message


def test_more_files_take_no_more_git_processes(repository, monkeypatch):
    write_named("few", "1.md")
    write_named("many", *(f"{number}.md" for number in range(50)))
    commit_all(repository, "Two folders")
    commands = []
    execute = IsolatedGit.execute

    def counted(self, command, *arguments, **options):
        commands.append(command)
        return execute(self, command, *arguments, **options)

    monkeypatch.setattr(IsolatedGit, "execute", counted)
    gathered("main:few")
    for_one = len(commands)
    assert len(names(gathered("main:many"))) == 50
    assert len(commands) == 2 * for_one


def test_a_sha_256_repository_is_read(folder, monkeypatch):
    git(folder, "init", "-q", "--object-format=sha256")
    commit_all(folder, "Start")
    monkeypatch.chdir(folder)
    assert parted(gathered("HEAD:").text) == DOCUMENTS


def test_a_partial_clone_is_not_made_to_fetch(repository, tmp_path, monkeypatch):
    git(repository, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", repository.as_uri(), "partial")
    monkeypatch.chdir(tmp_path / "partial")
    before = contents(tmp_path / "partial")
    assert "partial clone" in refusal("origin/draft:docs/sending")
    assert contents(tmp_path / "partial") == before
