"""The folders of spec tools are read in their own order, along with their standing rules."""

from pathlib import Path

import pytest

from tests.engine.gathering.support import gathered, names, refusal, write_named
from tests.support.reviews import APPROVE, commit_all, git

CONSTITUTION = ".specify/memory/constitution.md"
FEATURE = "specs/001-send"
# For each kind: its folder, its documents in order, its rules, and files that are neither.
FAMILIES = {
    "spec-kit feature": (
        FEATURE,
        "spec.md checklists/requirements.md plan.md research.md data-model.md quickstart.md "
        "contracts/api.yaml appendix.md tasks.md",
        CONSTITUTION,
        ".specify/templates/spec-template.md specs/002-other/spec.md",
    ),
    "Kiro spec": (
        ".kiro/specs/send",
        "requirements.md design.md research.md spec.json tasks.md",
        ".kiro/steering/product.md .kiro/steering/tech.md",
        ".kiro/steering/logo.svg .kiro/settings/mcp.json",
    ),
    "OpenSpec change": (
        "openspec/changes/add-send",
        "proposal.md specs/mail/send/spec.md specs/new/spec.md specs/vendor/spec.md design.md "
        "tasks.md .openspec.yaml",
        "openspec/project.md openspec/config.yaml openspec/specs/mail/send/spec.md "
        "openspec/specs/vendor/spec.md",
        "openspec/specs/untouched/spec.md",
    ),
    "KEP folder": ("keps/sig-mail/12-send", "README.md kep.yaml appendix.md", "", "README.md"),
}


def rule_names(design):
    return [name for name, _ in design.standing_rules]


@pytest.fixture
def project(tmp_path):
    """Return a spec-kit project whose constitution is yet to be written."""
    top = write_named(tmp_path / "project", f"{FEATURE}/spec.md")
    (top / CONSTITUTION).parent.mkdir(parents=True)
    return top


@pytest.mark.parametrize("reference", ["", "HEAD:"])
@pytest.mark.parametrize("kind", FAMILIES)
def test_each_kind_has_its_order_and_its_rules(kind, reference, tmp_path, monkeypatch):
    folder, documents, rules, others = FAMILIES[kind]
    top = write_named(tmp_path / "project", *rules.split(), *others.split())
    write_named(top / folder, *documents.split())
    monkeypatch.chdir(top)
    if reference:
        git(top, "init", "-q")
        commit_all(top, "Start")
        git(top, "rm", "-rq", ".")
    design = gathered(reference + folder)
    assert names(design) == documents.split()
    assert design.standing_rules == tuple((name, f"# {name}\n") for name in rules.split())
    assert f"from the {kind} {Path(folder).name}/" in design.notes[0]
    said = f"Standing rules, sent as context: {', '.join(rules.split())}."
    assert design.notes[1:] == ([said] if rules else [])


def test_the_rules_reach_the_reviewer(cli, agent, project):
    (project / CONSTITUTION).write_text("Every queue has a bound.\n")
    agent.says(r1=APPROVE)
    assert cli("review", project / FEATURE, "--reviewer", agent.name, "--json").code == 0
    assert CONSTITUTION in agent.prompts("r1")[0]
    assert "Every queue has a bound." in agent.prompts("r1")[0]


def test_named_files_bring_the_rules_and_keep_their_own_order(project):
    write_named(project, CONSTITUTION, f"{FEATURE}/tasks.md")
    design = gathered(project / FEATURE / "tasks.md", project / FEATURE / "spec.md")
    assert names(design) == ["tasks.md", "spec.md"]
    assert rule_names(design) == [CONSTITUTION]


def test_a_rule_is_sent_once(project):
    write_named(project, CONSTITUTION, "specs/002-other/spec.md")
    assert rule_names(gathered(project / FEATURE, project / "specs/002-other")) == [CONSTITUTION]
    design = gathered(project / FEATURE, project / CONSTITUTION)
    assert names(design) == [f"{FEATURE}/spec.md", CONSTITUTION]
    assert design.standing_rules == ()


def test_an_archived_change_is_not_judged_by_the_specs_that_it_made():
    change = write_named("openspec/changes/archive/add-send", "proposal.md", "specs/send/spec.md")
    write_named("openspec", "project.md", "specs/send/spec.md")
    assert rule_names(gathered(change)) == ["openspec/project.md"]


def test_rules_above_the_repository_are_not_its_rules(tmp_path):
    write_named(tmp_path, CONSTITUTION, "clone/spec.md")
    git(tmp_path / "clone", "init", "-q")
    assert gathered("clone").standing_rules == ()


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("../outside.md", "link"),
        ("settings.json", "link"),
        (".env", "may hold secrets"),
        ("private/notes.md", "ignored by git"),
    ],
)
def test_a_rule_that_is_a_link_cannot_bring_in_a_private_file(project, target, reason):
    git(project, "init", "-q")
    (project / ".gitignore").write_text("private/\n")
    write_named(project, target)
    (project / CONSTITUTION).symlink_to(project / target)
    design = gathered(project / FEATURE)
    assert design.standing_rules == ()
    assert design.notes[1] == f"Standing rules left out: {CONSTITUTION} ({reason})."


def test_a_folder_of_rules_cannot_lead_out_of_the_project(tmp_path):
    folder = write_named("project/.kiro/specs/send", "requirements.md")
    Path("project/.kiro/steering").symlink_to(write_named(tmp_path / "diary", "monday.md"))
    assert gathered(folder).standing_rules == ()


def test_a_rule_may_be_a_link_within_the_project(project):
    write_named(project, "RULES.md")
    (project / CONSTITUTION).symlink_to("../../RULES.md")
    assert gathered(project / FEATURE).standing_rules == ((CONSTITUTION, "# RULES.md\n"),)


@pytest.mark.parametrize(
    ("ignored", "wanted"), [(".kiro/", ["mine", "tech"]), ("mine.md", ["tech"])]
)
def test_a_rule_is_private_only_if_it_is_ignored_by_itself(tmp_path, ignored, wanted):
    git(tmp_path, "init", "-q")
    (tmp_path / ".gitignore").write_text(ignored)
    write_named(".kiro", "specs/send/bugfix.md", "steering/mine.md", "steering/tech.md")
    design = gathered(".kiro/specs/send")
    assert [Path(name).stem for name in rule_names(design)] == wanted


def test_an_unreadable_rule_is_a_note(project):
    (project / CONSTITUTION).write_bytes(b"\0\x01\x02\xff" * 9)
    design = gathered(project / FEATURE)
    assert design.standing_rules == ()
    assert design.notes[1].startswith(f"A standing rule was left out. {CONSTITUTION} is binary")


def test_the_rules_count_towards_the_limit(project):
    (project / CONSTITUTION).write_text("rule " * 700_000)
    (project / FEATURE / "plan.md").write_text("plan " * 400_000)
    assert "constitution.md (3.3 MB), plan.md (1.9 MB)" in refusal(project / FEATURE)
