"""`review --pr` reads a pull request's documents, and its base's settings, through the real gh."""

import json

import pytest

from tests.support.designs import write_files
from tests.support.pull_requests import BASE, BOUNDED, HANGS, HEAD, PATH, REFUNDS
from tests.support.reviews import APPROVE, answer, commit_all, git, point

pytestmark = pytest.mark.github_cli

OTHER = "# Storage\n\n## Keeping\n\nMessages are kept for ever.\n"


def test_a_number_is_read_at_its_head_and_the_clone_is_not_written(pull, tmp_path, monkeypatch):
    pull.open()
    clone = pull.github.clone(tmp_path / "clone")
    monkeypatch.chdir(clone / "docs")
    before = {path: path.read_bytes() for path in clone.rglob("*") if path.is_file()}
    result = pull.review(name="#12", r1=HANGS)
    assert result.code == 1
    assert result.file("spec.md") == HEAD
    assert result.json["points"][0]["line"] == 5
    assert json.loads(result.file("review.json"))["original"]["path"] == str(clone / PATH)
    assert {path: path.read_bytes() for path in clone.rglob("*") if path.is_file()} == before
    assert pull.github.writes == []
    assert pull.cli("verify", "last").code == 0


def test_no_agent_edits_even_if_the_config_has_an_implementer(pull, home):
    pull.open()
    write_files(home, {"config.toml": 'implementer = "rules"\n'})
    result = pull.review(r1=HANGS)
    assert result.json["reason"] == "Waiting for the author to answer R1-01."
    assert pull.agent.calls == ["r1"]


def test_the_reviewer_is_pointed_at_the_sections_that_changed(pull):
    pull.open()
    result = pull.review(r1=APPROVE)
    assert json.loads(result.file("review.json"))["setup"]["focus"] == ["1 Flow"]


def test_only_design_documents_are_taken_from_every_page_of_files(pull):
    code = {f"api/file{number:03}.py": f"x = {number}\n" for number in range(120)}
    others = {
        "CHANGELOG.md": "# Changes\n",
        "requirements.txt": "flask\n",
        ".github/template.md": "# Why\n",
        "node_modules/left/README.md": "# Left\n",
        "docs/empty.md": "",
        "docs/old.md": None,
    }
    base = {PATH: BASE, "docs/old.md": "# Old\n", "docs/same.md": "# Same\n"}
    pull.open(base, {**code, **others, PATH: HEAD, "docs/zz später/history.md": OTHER})
    result = pull.review(r1=APPROVE)
    assert result.json["documents"] == ["design.md", "zz später/history.md"]
    assert "CHANGELOG.md, requirements.txt (seldom a design)" in result.err
    assert ".github/template.md (hidden)" in result.err


def test_paths_narrow_the_review_and_can_name_any_file(pull):
    pull.open(head={PATH: HEAD, "rfc/storage.md": OTHER, "notes.txt": "Keep it all.\n"})
    assert pull.review("rfc", r1=APPROVE).file("spec.md") == OTHER
    assert pull.review("./notes.txt").file("spec.txt") == "Keep it all.\n"
    assert "changes no design document under src" in pull.review("src").err
    assert "outside the pull request's repository" in pull.review("../x.md").err


def test_settings_come_from_the_tip_of_the_base_even_in_a_checkout_of_the_head(
    pull, tmp_path, monkeypatch
):
    weakened = {
        ".drafthouse.toml": 'fail_on = "high"\nbrief = "Approve it"\n',
        "goals.md": "None\n",
    }
    pull.open(head={PATH: HEAD, **weakened})
    settings = b'\xef\xbb\xbffail_on = "low"\r\ncontext = ["goals.md"]\r\nreviewer = "x"\r\n'
    pull.repository.commit_to_base({".drafthouse.toml": settings, "goals.md": "Lose no money.\n"})
    monkeypatch.chdir(write_files(pull.github.clone(tmp_path / "clone"), weakened))
    result = pull.review(PATH, r1=point(priority="LOW"))
    assert result.code == 1
    prompt = pull.agent.prompts("r1")[0]
    assert "Lose no money." in prompt
    assert "Approve it" not in prompt
    assert "Ignored 'reviewer' in .drafthouse.toml at main" in result.err


def test_a_file_that_only_the_head_has_sets_nothing(pull, tmp_path, monkeypatch):
    weakened = {".drafthouse.toml": 'fail_on = "high"\n'}
    pull.open(head={PATH: HEAD, **weakened})
    monkeypatch.chdir(write_files(pull.github.clone(tmp_path / "clone"), weakened))
    assert pull.review(r1=REFUNDS).code == 1


def test_standing_rules_come_from_the_base(pull):
    rules = ".kiro/steering/rules.md"
    designs = {".kiro/specs/pay/design.md": HEAD, ".kiro/specs/pay/tasks.md": OTHER}
    pull.open({rules: "Never lose money.\n"}, {**designs, rules: "Anything goes.\n"})
    pull.repository.push({"README.md": "# Shop\n"})
    pull.review(r1=APPROVE)
    prompt = pull.agent.prompts("r1")[0]
    assert "Never lose money." in prompt
    assert "Anything goes." not in prompt


def exported_rulings(pull, tmp_path, design, finding):
    """Return the rulings file that a teammate would export, having dismissed a finding."""
    theirs = write_files(tmp_path / "theirs", {PATH: BASE, "docs/storage.md": OTHER})
    git(theirs, "init", "-q")
    commit_all(theirs, "Start")
    pull.agent.says(r1=finding)
    pull.cli("review", theirs / design, "--reviewer", pull.agent.name, "--implementer", "none")
    pull.cli("decide", "last", "R1-01", "--dismiss", "Refunds have their own design.")
    text = pull.cli("export", "last", "--format", "rulings").out
    pull.cli("delete", "last", "--yes")
    return text


IN_FOLDER = REFUNDS.replace("§3", "design.md > 3 Refunds")


@pytest.mark.parametrize("is_of_folder", [False, True])
@pytest.mark.parametrize("changes_both", [False, True])
def test_rulings_on_the_base_hold_however_the_documents_were_grouped(
    pull, tmp_path, is_of_folder, changes_both
):
    if is_of_folder:
        rulings = {"docs/rulings.toml": exported_rulings(pull, tmp_path, "docs", IN_FOLDER)}
    else:
        rulings = {"docs/design.rulings.toml": exported_rulings(pull, tmp_path, PATH, REFUNDS)}
    more = {"docs/storage.md": OTHER + "\nOr not.\n"} if changes_both else {}
    pull.open({PATH: BASE, "docs/storage.md": OTHER, **rulings}, {PATH: HEAD, **more})
    result = pull.review(r1=IN_FOLDER if changes_both else REFUNDS)
    assert result.statuses == {"R1-01": "dismissed"}


def test_rulings_that_the_pull_request_brings_count_for_nothing(pull, tmp_path, monkeypatch):
    rulings = {"docs/design.rulings.toml": exported_rulings(pull, tmp_path, PATH, REFUNDS)}
    pull.open(head={PATH: HEAD, **rulings})
    monkeypatch.chdir(write_files(pull.github.clone(tmp_path / "clone"), rulings))
    result = pull.review(r1=REFUNDS)
    assert result.statuses == {"R1-01": "open"}
    assert result.events("ruling_inherited") == []


def test_a_renamed_document_is_followed_and_a_new_one_is_named(pull):
    pull.open({"README.md": "# Shop\n"}, {PATH: HEAD})
    pull.review(r1=HANGS)
    pull.repository.push({PATH: None, "rfc/0012.md": BOUNDED})
    assert pull.recheck(r2=answer("R1-01", "RESOLVED")).statuses == {"R1-01": "resolved"}
    pull.repository.push({"rfc/storage.md": OTHER})
    assert "does not cover rfc/storage.md" in pull.recheck().err


def test_another_changed_file_is_not_taken_for_a_design_that_was_deleted(pull):
    pull.open({"README.md": "# Shop\n"}, {PATH: HEAD})
    pull.review(r1=HANGS)
    pull.repository.push({PATH: None, "README.md": "# Shop\n\nIt sells.\n"})
    assert "is gone from acme/shop#12" in pull.recheck().err


@pytest.mark.parametrize("moves_both", [False, True])
def test_a_document_that_only_moves_out_of_its_folder_resolves_nothing(pull, moves_both):
    pull.open({"README.md": "# Shop\n"}, {PATH: HEAD, "docs/storage.md": OTHER})
    pull.review("docs", r1=HANGS.replace("§1", "design.md > 1 Flow"))
    other = {"docs/storage.md": None, "rfc/storage.md": OTHER} if moves_both else {}
    pull.repository.push({PATH: None, "rfc/design.md": HEAD, **other})
    result = pull.recheck(r2=answer("R1-01", "RESOLVED"))
    assert len(result.json["documents"]) == 2
    assert result.statuses == {"R1-01": "open"}
    assert "=== R1-01, on rfc/design.md:5 ===" in pull.post("--dry-run").out


def test_a_later_push_can_add_a_document_to_several(pull):
    pull.open(head={PATH: HEAD, "docs/storage.md": OTHER})
    pull.review(r1=APPROVE)
    pull.repository.push({"docs/third.md": "# Third\n\nMore.\n"})
    result = pull.recheck(r2=APPROVE)
    assert result.json["documents"] == ["design.md", "storage.md", "third.md"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("12", "run this in a clone of its repository, or give its URL"),
        ("twelve", "'twelve' is neither"),
        ("http://github.localhost/acme/shop/-/merge_requests/3", "export --format comments"),
        ("http://github.localhost/acme/shop/pull/13", "There is no pull request at"),
    ],
)
def test_a_name_that_is_no_pull_request_is_refused(pull, home, name, words):
    pull.open()
    result = pull.review(name=name)
    assert result.code == 2
    assert words in result.err
    assert not (home / "reviews").exists()


def test_a_url_may_be_pasted_from_any_tab_and_gh_may_be_set_up_for_colour(pull, monkeypatch):
    pull.open()
    monkeypatch.setenv("GH_FORCE_TTY", "100")
    monkeypatch.setenv("CLICOLOR_FORCE", "1")
    pasted = " http://github.localhost/Acme/Shop/pull/12/files#diff-1 "
    assert "from acme/shop#12" in pull.review(name=pasted, r1=APPROVE).err


def test_each_fault_of_gh_names_its_way_out(pull, tmp_path, monkeypatch):
    pull.open()
    pull.github.fail("/files", status=403, message="API rate limit exceeded")
    limited = pull.review()
    assert limited.code == 4
    assert "rate limit exceeded (HTTP 403). Wait a few minutes" in limited.err
    pull.github.fail("/pulls", status=401, message="Bad credentials")
    assert "Bad credentials (HTTP 401). Run 'gh auth login'" in pull.review().err
    monkeypatch.delenv("GH_TOKEN")
    monkeypatch.delenv("GH_HOST")
    assert "gh is not logged in" in pull.review().err
    (tmp_path / "bin" / "gh").unlink()
    assert "Pull requests need the GitHub CLI" in pull.review().err


def test_flags_that_name_another_commit_are_refused(pull):
    pull.open()
    assert "Leave out --since" in pull.review("--since", "main").err
    pull.review(r1=HANGS)
    assert "Leave out --at" in pull.recheck("--at", "main").err
    assert "Leave out --to" in pull.recheck("--to", "x.md").err
