"""A design can be named to `review` in any order, and to `open` in place of an ID."""

import subprocess
import sys
from pathlib import Path

import pytest

from drafthouse_tui.cli.arguments import parse_arguments
from drafthouse_tui.cli.first_frame import preview_for
from drafthouse_tui.cli.on_screen import launch_request_from
from drafthouse_tui.spec.joined import parted
from tests.support.designs import write_files
from tests.support.reviews import APPROVE, commit_all, git


def request_of(*words):
    return launch_request_from(parse_arguments([str(word) for word in words]))


@pytest.mark.parametrize(
    ("typed", "specs"),
    [
        ("main:docs/x.md", ["main:docs/x.md"]),
        ("a.md b.md", ["a.md", "b.md"]),
        ("a.md --fresh b.md", ["a.md", "b.md"]),
        ("--rounds 1 a.md --reviewer rules b.md --fresh c/", ["a.md", "b.md", "c"]),
    ],
)
def test_paths_and_flags_come_in_any_order(typed, specs):
    assert parse_arguments(typed.split()).specs == [Path(spec) for spec in specs]


@pytest.mark.parametrize("typed", ["a.md --frish b.md", "show last extra"])
def test_a_word_that_is_not_understood_is_still_refused(cli, typed):
    result = cli(*typed.split())
    assert result.code == 2
    assert "unrecognized arguments" in result.err


def test_open_finds_the_latest_review_of_a_file_or_a_folder(review, review_folder, spec):
    review(r1=APPROVE)
    of_file = review(r1=APPROVE).folder
    review_folder(r1=APPROVE)
    of_folder = review_folder(r1=APPROVE).folder
    assert request_of("open", "design.md").folder == of_file
    assert request_of("open", spec).folder == of_file
    # It starts two IDs, so it is no review's name.
    assert request_of("open", "sending").folder == of_folder
    part = request_of("open", "sending/tasks.md")
    assert part.folder == of_folder
    assert "as a part of" in part.note


def test_open_finds_the_review_of_a_git_ref(cli, spec, tmp_path):
    git(tmp_path, "init", "-q", "-b", "main")
    commit_all(tmp_path, "First draft")
    at_ref = cli("main:design.md", "--json").folder
    of_file = cli("design.md", "--json").folder
    assert request_of("open", "main:design.md").folder == at_ref
    assert request_of("open", "design.md").folder == of_file


def test_an_id_wins_over_a_folder_of_that_name(review, cli, tmp_path):
    by_id = review(r1=APPROVE).folder
    (tmp_path / "des").mkdir()
    (tmp_path / "des/plan.md").write_text("# Plan\n\nA plan.\n")
    of_folder = cli("des", "--json").folder
    (tmp_path / "des").rename(tmp_path / "design")
    assert request_of("open", "design").folder == by_id
    assert request_of("open", "./des").folder == of_folder


def test_open_falls_back_on_the_path_and_says_so(review, spec):
    folder = review(r1=APPROVE).folder
    spec.write_text("# Gardening\n\n## Roses\n\nThey are pruned in March, and fed in May.\n")
    request = request_of("open", "design.md")
    assert request.folder == folder
    assert "now holds a different design" in request.note
    spec.unlink()
    assert "is gone" in request_of("open", "design.md").note


def test_open_with_no_review_says_how_to_start_one(cli, spec):
    result = cli("open", "design.md")
    assert result.code == 2
    assert "Start one: drafthouse review design.md" in result.err
    assert "no file called gone.md, and no review of one" in cli("open", "gone.md").err


@pytest.mark.parametrize("command", ["open", "recheck"])
def test_the_first_frame_of_a_stored_folder_has_its_first_document(review_folder, command):
    documents = parted(review_folder(r1=APPROVE).file("documents.txt"))
    preview = preview_for(request_of(command, "last"))
    assert parted(preview.text) == {"design.md": documents["design.md"]}


@pytest.mark.parametrize("more", [{}, {"README.md": "# Read me\n"}, {"proposal.md": "# Why\n"}])
def test_the_first_frame_of_a_new_folder_has_the_document_that_comes_first(
    review_folder, folder, more
):
    write_files(folder, more)
    preview = preview_for(request_of(str(folder)))
    assert list(parted(preview.text)) == review_folder(r1=APPROVE).json["documents"][:1]


@pytest.mark.parametrize("typed", ["sending", "main:a.md", "a.md b.md", "open last"])
def test_the_first_frame_has_panes_and_needs_no_engine(review_folder, typed):
    review_folder(r1=APPROVE)
    code = (
        "import sys\n"
        "from drafthouse_tui.cli import arguments, on_screen\n"
        "request = on_screen.launch_request_from(arguments.parse_arguments(sys.argv[1:]))\n"
        "print(on_screen.preview_for(request) is not None, 'pydantic' in sys.modules)\n"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, *typed.split()], text=True)
    assert printed == "True False\n"
