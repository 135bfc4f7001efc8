"""Rulings reach a design wherever it goes, and no other design that takes its place."""

import json
import shutil
import subprocess

import pytest

from drafthouse_tui.files.original import Design
from drafthouse_tui.git.identity import address
from drafthouse_tui.spec.likeness import Kinship, Prose
from drafthouse_tui.store.designs import reviews_of
from tests.support.designs import DOCUMENTS, POINT, write_files
from tests.support.plans import SUBJECTS, plan
from tests.support.reviews import APPROVE, SPEC, commit_all, git, point

REASON = "The gateway has its own limit."


@pytest.fixture
def run(cli, agent):
    """Give a function that has a design reviewed once, and tells whether the ruling reached it."""

    def run(design, raises=APPROVE):
        agent.says(r1=raises)
        for prompt in agent.folder.glob("*.prompt"):
            prompt.unlink()
        result = cli("review", design, "--reviewer", agent.name, "--rounds", 0, "--json")
        result.was_told = REASON in agent.prompts("r1")[-1]
        return result

    return run


@pytest.fixture
def rule(run, cli):
    """Give a function that reviews a design, dismisses its point, and returns the review."""

    def rule(design, raises=None):
        result = run(design, raises or point())
        cli("decide", "last", "R1-01", "--dismiss", REASON)
        return result

    return rule


def new_repository(folder, files):
    write_files(folder, files)
    git(folder, "init", "-q", "-b", "main")
    commit_all(folder, f"Begin {folder.name}")
    return folder


@pytest.fixture
def shop(tmp_path):
    return new_repository(tmp_path / "shop", {"docs/design.md": SPEC})


def as_the_release_stored_it(result):
    path = result.folder / "review.json"
    manifest = json.loads(path.read_text())
    del manifest["project"]
    del manifest["first_draft"]
    path.write_text(json.dumps(manifest))


@pytest.mark.parametrize("by_the_release", [False, True])
@pytest.mark.parametrize("way", ["worktree", "clone", "shallow", "deleted", "moved"])
def test_they_reach_another_copy_of_the_repository(shop, rule, run, tmp_path, way, by_the_release):
    first = rule(shop / "docs/design.md")
    if by_the_release:
        as_the_release_stored_it(first)
    commit_all(shop, "Go on")
    other = tmp_path / "other"
    if way == "worktree":
        git(shop, "worktree", "add", "-q", other)
    elif way == "moved":
        shop.rename(other)
    else:
        depth = [] if way == "clone" else ["--depth=1"]
        git(tmp_path, "clone", "-q", *depth, shop.as_uri(), other)
    if way == "deleted":
        shutil.rmtree(shop)
    result = run(other / "docs/design.md", point())
    assert result.statuses == {"R1-01": "dismissed"}
    assert f"It was reviewed as {shop}/docs/design.md" in result.err


def test_two_shallow_clones_know_each_other_by_their_remote(shop, rule, run, tmp_path):
    for name, url in [("a", "git@example.org:t/shop.git"), ("b", "https://example.org/t/shop")]:
        commit_all(shop, f"Before {name}")
        git(tmp_path, "clone", "-q", "--depth=1", shop.as_uri(), name)
        git(tmp_path / name, "remote", "set-url", "origin", url)
    rule("a/docs/design.md")
    assert run("b/docs/design.md").was_told


def test_a_remote_is_stored_with_no_credentials(tmp_path):
    url = "https://user:token@Example.org:8443/t/shop.git/"
    assert address(url, tmp_path) == "example.org/t/shop"


def test_they_reach_a_git_ref_where_the_file_has_another_name(shop, rule, run, monkeypatch):
    rule(shop / "docs/design.md")
    git(shop, "checkout", "-q", "-b", "renaming")
    git(shop, "mv", "docs/design.md", "payments.md")
    commit_all(shop, "Rename")
    git(shop, "checkout", "-q", "main")
    monkeypatch.chdir(shop)
    assert run("main:docs/design.md").was_told
    assert run("renaming:payments.md").was_told


@pytest.mark.parametrize("in_git", [False, True])
def test_they_follow_a_file_that_is_renamed_and_edited(shop, spec, rule, run, in_git):
    old = shop / "docs/design.md" if in_git else spec
    rule(old)
    old.write_text(plan("Dark mode"))
    new = old.with_name("payments.md")
    new.write_text(SPEC.replace("Support can see them.", "Finance approves each."))
    assert run(new, point()).statuses == {"R1-01": "dismissed"}
    assert not run(old).was_told


def test_they_follow_a_folder(shop, rule, run):
    rule(write_files(shop / "sending", DOCUMENTS), POINT)
    moved = (shop / "sending").rename(shop / "docs/sent")
    (moved / "notes.md").write_text("# Notes\n\nNothing yet.\n")
    assert run(moved, POINT).statuses == {"R1-01": "dismissed"}


def test_a_file_passes_its_rulings_to_the_folder_that_it_joins(shop, rule, run):
    rule(shop / "docs/design.md")
    (shop / "docs/tasks.md").write_text(DOCUMENTS["tasks.md"])
    again = point(location="design.md > §1")
    assert run(shop / "docs", again).statuses == {"R1-01": "dismissed"}
    (shop / "docs/design.md").write_text(SPEC.replace("5 s", "9 s"))
    result = run(shop / "docs", again)
    assert result.statuses == {"R1-01": "open"}
    assert result.was_told


@pytest.mark.parametrize("title", ["Plan: {}", "Implementation Plan"])
def test_a_different_design_at_the_path_inherits_nothing_and_says_so(shop, rule, run, title):
    path = shop / "plan.md"
    path.write_text(plan("CSV export", title))
    on_boilerplate = point("No owner", location="Rollout", quote="Ship behind a feature flag")
    first = rule(path, on_boilerplate)
    path.write_text(plan("Dark mode", title))
    result = run(path, on_boilerplate)
    assert not result.was_told
    assert result.statuses == {"R1-01": "open"}
    assert f"a different design in 1 earlier review ({first.json['id']})" in result.err
    path.write_text(plan("CSV export", title))
    assert run(path).was_told


def test_nor_does_it_get_them_through_a_review_that_went_by_the_path(spec, rule, run, monkeypatch):
    rule(spec)
    spec.write_text(plan("Dark mode"))
    with monkeypatch.context() as patch:
        patch.setattr(Prose, "kinship", lambda *_: Kinship.SAME)
        misled = run(spec)
    assert misled.was_told
    as_the_release_stored_it(misled)
    assert not run(spec).was_told


def test_a_recheck_settles_a_doubt(shop, rule, run, cli):
    path = shop / "plan.md"
    path.write_text(plan("CSV export", "Plan"))
    first = rule(path).json["id"]
    path.write_text(plan("Dark mode", "Plan"))
    assert f"drafthouse recheck {first}" in run(path).err
    cli("recheck", first)
    assert run(path).was_told


def test_a_sibling_from_the_same_template_inherits_nothing(shop, rule, run):
    write_files(shop, {"a.md": plan("CSV export", "Plan"), "b.md": plan("Dark mode", "Plan")})
    rule(shop / "a.md")
    (shop / "a.md").unlink()
    assert not run(shop / "b.md").was_told


@pytest.mark.parametrize("is_gone", [False, True])
def test_nor_does_the_same_text_in_an_unrelated_repository(shop, rule, run, tmp_path, is_gone):
    rule(shop / "docs/design.md")
    if is_gone:
        shutil.rmtree(shop)
    other = new_repository(tmp_path / "other", {"docs/design.md": SPEC})
    assert not run(other / "docs/design.md").was_told


def test_a_design_stays_itself_through_many_reviewed_drafts(spec, rule, run):
    old = [*SUBJECTS["CSV export"][:2], "Keep one copy.", "Charge nothing."]
    new = [*SUBJECTS["Dark mode"][:2], "Ask finance first.", "Publish quarterly."]
    spec.write_text("\n\n".join(old))
    first = rule(spec)
    for done in range(1, len(old) + 1):
        for sentences in (". ".join([new[done - 1], old[done - 1].split(". ")[0]]), new[done - 1]):
            spec.write_text("\n\n".join([*new[: done - 1], sentences, *old[done:]]))
            result = run(spec)
    assert result.was_told
    assert "different design" not in result.err
    assert first.folder in reviews_of(Design.of_file(spec))


def test_the_number_of_git_processes_does_not_grow_with_the_reviews(shop, rule, monkeypatch):
    first = rule(shop / "docs/design.md")
    design = Design.of_file((shop / "docs/design.md").rename(shop / "payments.md"))
    started = []
    start = subprocess.Popen.__init__

    def count_and_start(*arguments, **options):
        started.append(arguments)
        start(*arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", count_and_start)
    reviews_of(design)
    for_one = len(started)
    for number in range(30):
        shutil.copytree(first.folder, first.folder.with_name(f"copy-{number}"))
    assert len(reviews_of(design)) == 31
    assert len(started) == 2 * for_one > 0
