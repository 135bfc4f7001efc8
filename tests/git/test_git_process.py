"""The store runs one git reader for each open review, and uses nothing of the person's set-up."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest

from drafthouse_tui.audit.verify import verify
from drafthouse_tui.errors import StorageError
from drafthouse_tui.git import gitpython
from drafthouse_tui.git.objects import ObjectReader
from drafthouse_tui.git.project import TrackedFile, commit_of
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.record import Record
from tests.support.debates import CONFIRMED_FIX
from tests.support.reviews import SPEC, git, is_alive, wait_for
from tests.support.screen import new_record


@pytest.fixture
def folder(review):
    """Give the folder of a finished review of four commits."""
    return review(**CONFIRMED_FIX).folder


@pytest.fixture
def started(monkeypatch):
    """Give a list that gains every git process that is started from here on."""
    processes = []

    def start(*arguments, **options):
        processes.append(subprocess.Popen(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(gitpython.cmd, "safer_popen", start)
    return processes


def python(code, *arguments, **environment):
    """Start a new interpreter on some code, with its two outputs in one pipe."""
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_creating_a_review_takes_three_processes(spec, agent, started):
    with closing(new_record(spec, agent.name)) as record:
        assert len(started) == 3
        # It was made in a staging folder, and can be read where it is now.
        assert record.read(record.steps[0], "spec.md") == SPEC
    config = git(record.folder, "config", "--local", "--list")
    assert "core.autocrlf=false" in config
    assert "worktree" not in config


@pytest.mark.parametrize("name", ["$HOME ~", "link"])
def test_a_home_with_an_odd_name_or_behind_a_symlink_holds_movable_reviews(
    spec, agent, tmp_path, monkeypatch, name
):
    (tmp_path / "$HOME ~").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "$HOME ~")
    monkeypatch.setenv("DRAFTHOUSE_HOME", str(tmp_path / name))
    with closing(new_record(spec, agent.name)) as record:
        assert record.read(record.steps[0], "spec.md") == SPEC
    moved = record.folder.rename(tmp_path / "moved")
    assert git(moved, "status", "--porcelain") == ""


def test_one_process_serves_every_read_until_the_record_is_closed(folder, started):
    record = Record.open(folder, write=False)
    for process in started:
        assert process.returncode is not None
    started.clear()
    for step in record.steps:
        for name in ("spec.md", "debate.md", "summary.md"):
            assert record.read(step, name) == git(folder, "show", f"{step.commit}:{name}")
    (reader,) = started
    # In a session of its own, where Ctrl-C at the terminal does not reach it.
    assert os.getsid(reader.pid) == reader.pid
    record.close()
    assert reader.returncode is not None


def test_a_record_that_is_dropped_ends_its_reader_at_once(folder, started):
    record = Record.open(folder, write=False)
    record.spec_at(record.steps[0])
    gc.disable()
    try:
        del record
        assert started[-1].returncode is not None
    finally:
        gc.enable()


def test_reading_goes_on_after_the_reader_dies_or_misses_or_a_pack_appears(folder, started):
    with closing(Repository(folder)) as repository:
        first, *_, last = repository.log()
        repository.read(first.sha, "debate.md")
        started[-1].kill()
        assert repository.read(first.sha, "spec.md") == SPEC
        with pytest.raises(StorageError, match="git cat-file failed"):
            repository.read(first.sha, "no such file")
        with pytest.raises(StorageError, match="git cat-file failed"):
            repository.read(last.sha, "turns")
        assert repository.read(first.sha, "spec.md") == SPEC
        files = {"empty": "", "notes/a b.txt": "Mine."}
        commit = repository.commit(last.sha, "Notes", {}, files, datetime.now(UTC))
        git(folder, "gc", "--quiet", "--prune=now")
        assert {name: repository.read(commit.sha, name) for name in files} == files
        listed = git(folder, "ls-tree", "-r", "--name-only", "main").splitlines()
        assert list(repository.tree(commit.sha)) == listed


def test_a_large_commit_stays_a_pack_that_a_running_reader_finds(folder):
    with closing(Repository(folder)) as repository:
        last = repository.log()[-1]
        repository.read(last.sha, "spec.md")
        assert list(folder.glob(".git/objects/pack/*")) == []
        files = {"notes.txt": "".join(f"Line {number}.\n" for number in range(50_000))}
        commit = repository.commit(last.sha, "Notes", {}, files, datetime.now(UTC))
        assert repository.read(commit.sha, "notes.txt") == files["notes.txt"]
    assert sorted(path.suffix for path in folder.glob(".git/objects/pack/*")) == [".idx", ".pack"]
    assert git(folder, "fsck", "--strict") == ""


def test_after_a_kill_the_reader_is_gone_and_the_lock_is_free(folder):
    code = (
        "import pathlib, sys, time\n"
        "from drafthouse_tui.store.record import Record\n"
        "record = Record.open(pathlib.Path(sys.argv[1]), write=True)\n"
        "record.spec_at(record.steps[0])\n"
        "print(record._repository._objects._git.cat_file_all.pid, flush=True)\n"
        "time.sleep(60)\n"
    )
    with python(code, folder) as writer:
        reader = int(writer.stdout.readline())
        # While it is stopped, the reader is sure to outlive the writer.
        os.kill(reader, signal.SIGSTOP)
        writer.kill()
    try:
        assert not has_writer(folder)
    finally:
        os.kill(reader, signal.SIGCONT)
    wait_for(lambda: not is_alive(str(reader)))


def test_no_git_variable_has_an_effect_not_even_on_the_import(folder, tmp_path):
    code = (
        "import logging, pathlib, sys\n"
        "from drafthouse_tui.store.record import Record\n"
        "logging.basicConfig(level=logging.INFO)\n"
        "assert 'gitdb' not in sys.modules\n"
        "print(len(Record.open(pathlib.Path(sys.argv[1]), write=True).steps))\n"
    )
    variables = {
        "GIT_TRACE": str(tmp_path / "trace"),
        "GIT_OBJECT_DIRECTORY": str(tmp_path),
        "GIT_COMMON_DIR": str(tmp_path),
        "GIT_CONFIG_COUNT": "many",
        "GIT_PYTHON_GIT_EXECUTABLE": str(tmp_path / "no-git"),
        "GIT_PYTHON_REFRESH": "nonsense",
        "GIT_PYTHON_TRACE": "full",
    }
    with python(code, folder, **variables) as process:
        assert process.stdout.read() == "4\n"
    assert not (tmp_path / "trace").exists()


@pytest.mark.parametrize(
    "imports", ["drafthouse_tui.git.gitpython, git", "git, drafthouse_tui.git.gitpython"]
)
def test_a_plugin_still_gets_the_whole_of_gitpython(imports):
    with python(f"import {imports}; print(git.Repo.__name__, git.cmd.Git.__name__)") as process:
        assert process.stdout.read() == "Repo Git\n"


def test_a_git_that_goes_missing_is_a_storage_error(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    with pytest.raises(StorageError, match="git could not run"):
        Repository(folder).read("main", "spec.md")


def test_verify_reads_each_version_of_the_spec_once(folder, started, monkeypatch):
    read = []
    real_blob = ObjectReader.blob

    def blob(reader, name):
        read.append(name)
        return real_blob(reader, name)

    monkeypatch.setattr(ObjectReader, "blob", blob)
    assert verify(folder).problems == ()
    assert len(started) == 2
    for commit in ("main", "main~3"):
        assert read.count(git(folder, "rev-parse", f"{commit}:spec.md").strip()) == 1


def test_a_project_that_uses_sha256_can_be_read(tmp_path):
    project = tmp_path / "project"
    git(tmp_path, "init", "--quiet", "--object-format=sha256", str(project))
    (project / "spec.md").write_text(SPEC)
    git(project, "add", "spec.md")
    git(project, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Add")
    tracked = TrackedFile.at(project / "spec.md")
    assert tracked.content_at(commit_of(project, "HEAD")) == SPEC.encode()
