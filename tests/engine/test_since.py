"""`--since` tells the reviewer which sections have changed since a commit, and loses no point."""

from datetime import UTC, datetime

import pytest

from tests.support.reviews import APPROVE, SPEC, answer, commit_all, escalate, fix, git, point


def test_since_sees_a_change_of_indentation(review, spec, agent, tmp_path):
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    spec.write_text(SPEC.replace("\nrun", "\n  run"))
    assert review("--since", "HEAD", r1=APPROVE).code == 0
    assert "\n\n- Notes\n\n" in agent.prompts("r1")[0]


def test_since_names_the_sections_that_changed(review, cli, spec, agent, tmp_path, home):
    assert "in a git repository" in cli(spec, "--since", "HEAD").err
    git(tmp_path, "init", "-q")
    commit_all(tmp_path, "Start")
    for reference, says in (
        ("HEAD", "No section"),
        ("nowhere", "no commit 'nowhere'"),
        ("--all", "no commit"),
    ):
        result = cli(spec, f"--since={reference}")
        assert result.code == 2
        assert says in result.err
        assert not home.exists()
    spec.write_text(SPEC.replace("later", "by hand"))
    assert review("--since", "HEAD", r1=APPROVE).outcome == "clean"
    assert "or if you find a HIGH fault.\n\n- 2 Refunds\n\n" in agent.prompts("r1")[0]


@pytest.fixture
def project(spec, tmp_path):
    """Return a function that commits a new text of the spec, in a repository that has the first."""
    git(tmp_path, "init", "-q")
    (tmp_path / ".gitignore").write_text("*\n!design.md\n")
    commit_all(tmp_path, "Start")

    def commit(text):
        spec.write_text(text)
        commit_all(tmp_path, "Edit")

    return commit


TYPO_MENDED = SPEC.replace("Nothing else", "Nothing more")
COMMENTS = ("--implementer", "none")


def test_an_open_point_is_carried_past_a_typo_fix(review, agent, project, cli):
    first = review(*COMMENTS, r1=point())
    project(TYPO_MENDED)
    result = review(*COMMENTS, "--since", "HEAD~1", r1=APPROVE)
    assert result.outcome == "unresolved"
    assert result.events("issue_raised")[0]["carried_from"] == f"R1-01 of review {first.json['id']}"
    assert "has been reviewed before" in agent.prompts("r1")[1]
    assert "A payment can hang" in agent.prompts("r1")[1]
    assert agent.calls == ["r1", "r1"]
    assert cli("verify", "last").code == 0
    project(TYPO_MENDED + "More.\n")
    assert review(*COMMENTS, "--since", "HEAD~1").statuses == {"R1-01": "open"}


def test_the_implementer_answers_a_carried_point(review, project):
    review("--rounds", "0", r1=point())
    project(TYPO_MENDED)
    result = review("--since", "HEAD~1", r1=APPROVE, i1=fix(), r2=answer("R1-01", "RESOLVED"))
    assert result.statuses == {"R1-01": "resolved"}


def test_a_carried_point_that_the_commit_answers_can_be_resolved(review, agent, project, cli, spec):
    review(*COMMENTS, r1=point())
    project(SPEC.replace("waits until the gateway answers", "waits 30 s"))
    result = review(
        *COMMENTS, "--since", "HEAD~1", r1=[point(), APPROVE, answer("R1-01", "RESOLVED")]
    )
    assert result.statuses == {"R1-01": "resolved"}
    assert result.file("spec.md") == spec.read_text()
    assert not result.json["unapplied_changes"]
    assert "+The service waits 30 s." in agent.prompts("r1")[2]
    assert cli("verify", "last").code == 0


@pytest.mark.parametrize(("applied", "carried"), [(False, {"R1-01": "open"}), (True, {})])
def test_a_fix_that_never_reached_the_file_leaves_its_point(
    review, cli, project, spec, applied, carried
):
    review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    if applied:
        cli("apply", "last")
    project(spec.read_text() + "More.\n")
    assert review(*COMMENTS, "--since", "HEAD~1", r1=APPROVE).statuses == carried


def test_a_question_for_the_person_is_carried_with_its_options(review, project):
    review(r1=point(), i1=escalate())
    project(TYPO_MENDED)
    result = review("--since", "HEAD~1", r1=APPROVE)
    assert result.outcome == "needs_human"
    assert result.json["points"][0]["options"] == ["Refund at once", "Hold for review"]


def test_a_run_of_the_rules_in_between_loses_no_point(review, cli, spec, project):
    review(*COMMENTS, r1=point())
    cli(spec, "--reviewer", "rules")
    project(TYPO_MENDED)
    assert review(*COMMENTS, "--since", "HEAD~1", r1=APPROVE).statuses == {"R1-01": "open"}


@pytest.mark.parametrize("before", ["nothing", "rules", "a failure", "an older text", "fresh"])
def test_text_is_not_called_reviewed_unless_it_was(review, cli, spec, agent, project, before):
    if before == "rules":
        cli(spec, "--reviewer", "rules")
    elif before != "nothing":
        review(r1="<<EXIT 1>>" if before == "a failure" else APPROVE)
    if before == "an older text":
        project(SPEC.replace("later", "never"))
    project(spec.read_text() + "More.\n")
    fresh = ["--fresh"] if before == "fresh" else []
    result = review("--since", "HEAD~1", *fresh, r1=APPROVE)
    assert "reviewed before" not in agent.prompts("r1")[-1]
    assert "No earlier review by a model covers" in result.err


def test_a_carried_point_that_is_raised_again_word_for_word_stays_one_point(review, project):
    review(*COMMENTS, r1=point())
    project(TYPO_MENDED)
    other = point("Refunds are late", quote="later").replace("QUOTE", "DEPENDS: #1\nQUOTE")
    result = review(*COMMENTS, "--since", "HEAD~1", r1=point() + other)
    raised = [(event["id"], event["depends"]) for event in result.events("issue_raised")]
    assert raised == [("R1-01", []), ("R1-02", ["R1-01"])]


BOUNDED = SPEC.replace("waits until the gateway answers", "waits 30 s")


def carried(review):
    """Return the titles of the points that a review of the last commit starts with."""
    result = review(*COMMENTS, "--since", "HEAD~1", r1=APPROVE)
    return [point["title"] for point in result.json["points"]]


def test_a_point_that_was_fixed_only_on_another_branch_is_carried(
    review, agent, cli, project, spec
):
    review(*COMMENTS, r1=point())
    spec.write_text(BOUNDED)
    agent.says(r2=answer("R1-01", "RESOLVED"))
    assert cli("recheck", "last").code == 0
    project(TYPO_MENDED)
    assert carried(review) == ["A payment can hang"]


def test_a_point_that_a_draft_resolved_is_not_carried(review, agent, cli, project):
    review(*COMMENTS, r1=point())
    project(BOUNDED)
    agent.says(r2=answer("R1-01", "RESOLVED"))
    cli("recheck", "last")
    project(BOUNDED + "More.\n")
    assert carried(review) == []


def test_going_back_to_an_older_review_or_forking_one_loses_no_point(review, cli, project):
    older = review(*COMMENTS, r1=point("Minor", "LOW")).json["id"]
    later = review(*COMMENTS, r1=point("Grave", location="§2", quote="later")).json["id"]
    cli("fork", later, "--round", "0")
    cli("decide", older, "R1-01", "--dismiss")
    project(TYPO_MENDED)
    assert carried(review) == ["Grave"]


@pytest.mark.parametrize(("read_later", "titles"), [(SPEC, []), (BOUNDED, ["A payment can hang"])])
def test_a_later_review_of_the_same_words_replaces_an_earlier_one(
    review, project, spec, monkeypatch, read_later, titles
):
    with monkeypatch.context() as earlier:
        earlier.setattr(
            "drafthouse_tui.store.record._now", lambda: datetime(2020, 1, 1, tzinfo=UTC)
        )
        review(*COMMENTS, r1=point())
    spec.write_text(read_later)
    review(*COMMENTS, r1=APPROVE)
    project(TYPO_MENDED)
    assert carried(review) == titles


def test_a_folder_takes_over_the_points_of_a_documents_own_review(cli, agent, folder, tmp_path):
    git(folder, "init", "-q")
    commit_all(folder, "Start")
    agent.says(r1=point(location="Retries", quote="retried forever"))
    cli(folder / "specs/send/spec.md", "--reviewer", agent.name, *COMMENTS)
    (folder / "tasks.md").write_text("# Tasks\n\nNone yet.\n")
    agent.says(r1=APPROVE)
    result = cli(folder, "--reviewer", agent.name, *COMMENTS, "--since", "HEAD", "--json")
    assert [(each["file"], each["line"]) for each in result.json["points"]] == [
        ("specs/send/spec.md", 5)
    ]


def test_a_section_that_only_the_rules_checked_is_not_called_reviewed(review, cli, agent, project):
    review(*COMMENTS, r1=APPROVE)
    longer = SPEC + "\n## Disputes\n\nThey go to support.\n"
    project(longer)
    cli("recheck", "last", "--reviewer", "rules")
    project(longer.replace("later", "by hand"))
    carried(review)
    assert "reviewed before" not in agent.prompts("r1")[-1]


def test_a_model_judges_a_carried_point_although_the_rules_sit_first(
    review, cli, spec, agent, project
):
    review(*COMMENTS, r1=point())
    project(BOUNDED)
    agent.says(r1=[point(), APPROVE, answer("R1-01", "RESOLVED")])
    panel = ("--reviewer", "rules", "--reviewer", agent.name)
    assert cli(spec, *panel, *COMMENTS, "--since", "HEAD~1", "--json").outcome == "clean"


def test_an_answer_in_another_section_is_checked_too(review, project):
    review(*COMMENTS, r1=point())
    project(SPEC + "\nEvery wait for the gateway ends after 30 s.\n")
    resolved = "### R1-01: RESOLVED\nEVIDENCE: Notes\nIt ends.\n"
    assert review(*COMMENTS, "--since", "HEAD~1", r1=[point(), APPROVE, resolved]).code == 0


def test_the_points_of_two_documents_are_each_checked_against_their_own(cli, agent, folder):
    git(folder, "init", "-q")
    commit_all(folder, "Start")
    for name, location, quote in (("design.md", "Storage", "kept"), ("tasks.md", "Tasks", "Build")):
        agent.says(r1=point(f"About {name}", location=location, quote=quote))
        cli(folder / name, "--reviewer", agent.name, *COMMENTS)
        (folder / name).write_text((folder / name).read_text().replace(quote, "Changed"))
    verdicts = answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED")
    agent.says(r1=[APPROVE, APPROVE, APPROVE, verdicts])
    result = cli(folder, "--reviewer", agent.name, *COMMENTS, "--since", "HEAD", "--json")
    assert result.statuses == {"R1-01": "resolved", "R1-02": "resolved"}
