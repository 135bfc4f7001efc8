"""A review's row is cached, and the state of that cache changes no result."""

import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.store import overview
from drafthouse_tui.store.listing import Unreadable, review_row
from drafthouse_tui.store.overview import cached_overview
from drafthouse_tui.store.record import Record
from tests.support.child_process import bound_by_permissions, drafthouse_command
from tests.support.reviews import escalate, git, point

CACHE = ".git/drafthouse-overview"


@pytest.fixture
def folder(review):
    """Give the folder of a review with one point that needs the person."""
    return review(r1=point(), i1=escalate()).folder


def uncached_row(folder):
    """Return the review's row as the record alone gives it."""
    (folder / CACHE).unlink(missing_ok=True)
    return review_row(folder)


def test_a_cached_row_starts_no_process_and_imports_no_engine(folder):
    code = (
        "import sys\n"
        "from drafthouse_tui.store.catalog import all_reviews\n"
        "from drafthouse_tui.store.listing import review_row\n"
        "print([review_row(folder).for_you for folder in all_reviews()])\n"
        "print(sorted({'pydantic', 'subprocess'} & sys.modules.keys()))\n"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1]\n[]\n"


def test_a_missing_cache_gives_the_same_row_and_is_written_again(folder):
    assert cached_overview(folder)
    assert review_row(folder) == uncached_row(folder)
    assert cached_overview(folder)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-20],
        lambda data: b"\xff\0" + data,
        lambda data: data.replace(b'"points": 1', b'"points": 7'),
    ],
    ids=["empty", "cut", "garbled", "altered"],
)
def test_a_damaged_cache_is_a_miss(folder, damage):
    row = review_row(folder)
    (folder / CACHE).write_bytes(damage((folder / CACHE).read_bytes()))
    assert cached_overview(folder) is None
    assert review_row(folder) == row


def test_a_row_follows_a_review_that_is_being_written(folder):
    with closing(Record.open(folder, write=True)) as record:
        assert review_row(folder).in_use
        person.rule(record, ["R1-01"], Decision.DISMISS)
        assert review_row(folder).for_you == 0
    assert not review_row(folder).in_use
    assert review_row(folder) == uncached_row(folder)


def test_a_row_follows_a_branch_that_was_reset_and_packed(folder):
    git(folder, "reset", "--quiet", "--hard", "main~2")
    git(folder, "pack-refs", "--all")
    assert review_row(folder).points == 0
    assert cached_overview(folder).points == 0


def test_a_cache_that_other_code_wrote_is_a_miss(folder, monkeypatch):
    monkeypatch.setattr(overview, "__version__", "99.0")
    monkeypatch.setattr(overview, "_code_fingerprint", overview._code_fingerprint.__wrapped__)
    assert cached_overview(folder) is None


@pytest.mark.parametrize("blocked", [CACHE, ".git/.drafthouse-overview.new"])
def test_a_cache_that_cannot_be_written_is_no_error(folder, blocked):
    row = review_row(folder)
    (folder / CACHE).unlink()
    (folder / blocked).mkdir()
    assert review_row(folder) == row
    Record.open(folder, write=True).close()


@pytest.mark.parametrize("is_own", [True, False])
def test_a_clone_has_the_same_row_and_is_written_to_only_in_the_home(folder, tmp_path, is_own):
    clone = folder.with_name("clone") if is_own else tmp_path / "clone"
    git(tmp_path, "clone", "--quiet", str(folder), str(clone))
    assert review_row(clone) == replace(review_row(folder), folder=clone)
    assert (clone / CACHE).exists() == is_own


def test_a_review_whose_branch_is_damaged_is_unreadable_despite_its_cache(folder):
    (folder / ".git/refs/heads/main").write_text("")
    assert isinstance(review_row(folder), Unreadable)


@pytest.mark.parametrize("is_cached", [True, False])
def test_a_read_only_folder_is_listed_as_before(folder, cli, is_cached):
    listed = cli("list").out
    if not is_cached:
        (folder / CACHE).unlink()
    (folder / ".git").chmod(0o500)
    command = drafthouse_command("list")
    try:
        printed = subprocess.check_output(command, text=True, preexec_fn=bound_by_permissions)
    finally:
        (folder / ".git").chmod(0o700)
    assert printed == listed


@pytest.mark.parametrize("lost", ["objects/pack", "HEAD"])
def test_a_review_that_has_lost_a_file_of_gits_is_unreadable_despite_its_cache(folder, lost):
    git(folder, "gc", "--quiet")
    assert review_row(folder).for_you == 1
    (folder / ".git" / lost).rename(folder.parent / ".elsewhere")
    assert isinstance(review_row(folder), Unreadable)


def test_a_home_under_an_unknown_user_is_refused_by_name(cli, monkeypatch):
    monkeypatch.setenv("DRAFTHOUSE_HOME", "~nobody-of-this-name/reviews")
    result = cli("list")
    assert result.code == 2
    assert "Set DRAFTHOUSE_HOME to a full path" in result.err
