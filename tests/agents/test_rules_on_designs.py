"""Checks the built-in agent on a design of several documents. All samples are model-written."""

import pytest

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.listing import row
from drafthouse_tui.agents.rules.turns import ALL_CHECKS
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.joined import joined
from tests.support.designs import write_files

SPEC = """\
# Feature Specification: Albums

**Feature Branch**: `004-albums`

## Stories

### User Story 1 - Make an album (Priority: P1)

A person makes an album.

### User Story 2 - Share an album (Priority: P2)

A person shares it.

## Requirements

- **FR-001**: The system MUST store albums.
- **FR-002**: The system MUST list them by date.
- **FR-004a**: The system MUST share them by link.

## Success Criteria

- **SC-001**: An album opens within 1 s.
"""
TASKS = """\
# Tasks: 004-albums

## Phase 1

- [ ] T001 [P] [US1] Make the table (FR-001)
- [x] T002 [US2] Make the page (depends on T001)
"""
REQUIREMENTS = """\
# Requirements Document

## Requirements

### Requirement 1: Albums

#### Acceptance Criteria

1. WHEN an album is made THEN the system SHALL store it
2. WHEN it is opened THEN the system SHALL list its photos

### Requirement 2

#### Acceptance Criteria

1. WHEN a link is opened THEN the system SHALL show the album
"""
BUGFIX = """\
# Bugfix

## Current Behavior

1.1 WHEN an album is empty THEN the page fails

## Expected Behavior

2.1 WHEN an album is empty THEN the page SHALL say so
2.2 WHEN it is full THEN the page SHALL list it
"""
DELTA = "## {} Requirements\n\n### Requirement: Retry\n\nIt SHALL retry.\n\n"
NUMBERED = "# Title\n\n## 1 One\n\nText.\n\n## 2 Two\n\n{}\n"


def rows(documents, files_in_folder=None, context=()):
    """Return a row for all that the rules find in these documents."""
    design = DesignProse(read_document(joined(documents)), files_in_folder, context)
    findings = [finding for check in ALL_CHECKS for finding in check.findings_in(design)]
    return [row(finding, design.document) for finding in findings]


def problems(documents, **known):
    return [each.partition('": ')[2] for each in rows(documents, **known)]


def with_plan(text):
    return {"spec.md": SPEC, "plan.md": f"# Plan\n\n{text}\n", "tasks.md": TASKS}


def titled(result, word):
    (point,) = [point for point in result.json["points"] if word in point["title"]]
    return point


# The checks that read each document by itself


def test_each_document_is_read_in_its_own_syntax_and_data_is_not_read():
    assert rows(
        {
            "a.md": "It is the the same.\n\n## Empty\n",
            "b.rst": "Title\n=====\n\nSee `Gone`_.\n\n::\n\n  the the\n",
            "c.yaml": "note: TODO the the\n",
        }
    ) == [
        '- In "a.md": "Empty" is empty',
        '- In "b.rst > Title": no heading or target is called "Gone"',
        '- In "a.md": "the the"',
    ]


def test_identical_documents_are_both_mended(cli, tmp_path):
    text = NUMBERED.format("It is the the same.")
    folder = write_files(tmp_path / "twins", {"a/spec.md": text, "spec.md": text})
    assert cli("review", folder, "--json").statuses == {"R1-01": "resolved"}
    assert cli("apply", "last").code == 0
    for name in ("a/spec.md", "spec.md"):
        assert (folder / name).read_text() == NUMBERED.format("It is the same.")


def test_a_quote_is_widened_until_it_leads_to_its_own_document(cli, tmp_path):
    documents = {"a.md": "# A\n\n`the the`\n", "b.md": "# B\n\nOne of of two.\n"}
    documents["c.md"] = "# C\n\nIt is the the same.\n"
    result = cli("review", write_files(tmp_path / "d", documents), "--rounds", 0, "--json")
    point = titled(result, "Doubled")
    assert point["location"] == "b.md > B"
    assert point["quotes"] == ["of of", "It is the the same."]


def test_no_option_would_leave_a_document_empty(cli, tmp_path):
    folder = write_files(tmp_path / "d", {"a.md": "# A\n\nText.\n", "b.md": "## Later\n"})
    point = titled(cli("review", folder, "--json"), "Section")
    assert point["options"] == ['Write "Not applicable." in the section']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See §9.", 1),
        ("See section 9 of plan.md.", 0),
        ("See plan.md §9.", 0),
        ("There is more in notes/other.md. It is under §9.", 0),
        ("As the plan says in §9.", 0),
        ("See §3.", 0),
    ],
)
def test_a_section_number_is_not_judged_against_the_wrong_document(text, expected):
    plan = NUMBERED.format("Text.\n\n## 3 Three\n\nText.")
    assert len(rows({"design.md": NUMBERED.format(text), "plan.md": plan})) == expected


# IDs


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("It meets FR-009.", "FR-009"),
        ("It meets FR-9 and FR-1.", "FR-9"),
        ("_It meets FR-009b_", "FR-009"),
        ("It meets FR-003 in spec.md.", "FR-003"),
        ("It meets FR-001/009.", "FR-009"),
        ("It meets FR-001/FR-009.", "FR-009"),
        ("It meets FR-001–009.", "FR-009"),
        ("It meets FR-008..FR-009.", "FR-008 or FR-009"),
        ("| ID | Task |\n|---|---|\n| SC-002 | T001 |", "SC-002"),
        ("Do T001-T007 first.", "T007"),
        ("- [US3] Draw the page", "US3"),
    ],
)
def test_an_id_that_nothing_defines(text, missing):
    assert problems(with_plan(text)) == [f"nothing defines {missing}"]


@pytest.mark.parametrize(
    "text",
    [
        "No task cites FR-002, or FR-2, FR-002a, FR-004, FR-001–004 and FR-001/002.",
        "`FR-009` <!-- FR-009 -->\n\n```\nFR-009\n```",
        "It meets NFR-009 and FR-A10, of which the design defines none.",
        "A T4 or T1000 card, at 2026-01-01T100, meets SC-28 in region US3.",
        "Spec 020 FR-014 stands.\n\nSo does FR-014.",
        "As 001's FR-022 says, and 020-FR-014, and FR-021-003.",
        "It meets FR-012 from the billing work.",
        "The billing spec has FR-012.",
        "It meets FR-012 (`specs/014-billing/spec.md`).",
        "It meets [FR-012](../billing/spec.md).",
        "Taken over from 002-billing:\n\n- It meets FR-012\n- It meets FR-013",
        "## From feature 2\n\nIt meets FR-012.",
        "FR-003 was removed. We could add FR-005. ~~FR-006~~",
        "Each task has a tag (e.g., [US1], [US3]).",
        "- **FR-001**: met\n- **FR-002**: met\n\n## Again\n\n- **FR-001**: met",
        "- **FR-007**: The system MUST also sort.\n\nIt meets FR-007.",
        "- [x] T001 is done\n- [ ] T002 is not",
    ],
)
def test_ids_that_are_no_certain_fault(text):
    assert rows(with_plan(text)) == []


@pytest.mark.parametrize(
    "line",
    [
        "- **FR-009** (new): It MUST sort.",
        "| FR-009 | It sorts |",
        "- FR-008–FR-010: They sort.",
        "<!--\n- FR-009: x\n-->",
    ],
)
def test_a_definition_in_another_form_counts(line):
    assert rows(with_plan("It meets FR-009.") | {"spec.md": f"{SPEC}\n{line}\n"}) == []


def test_ids_are_not_judged_without_the_document_that_defines_them():
    plan = "# Plan\n\n- **FR-001**: met\n\nIt meets FR-009.\n"
    assert len(rows({"plan.md": plan})) == 1
    assert rows({"plan.md": plan}, files_in_folder=frozenset({"plan.md", "spec.md"})) == []
    assert rows({"": f"{plan}\nSee `spec.md`.\n"}) == []
    assert rows({"plan.md": plan, "spec.md": "# Spec\n\n(a) It sorts (FR-009).\n"}) == []
    assert rows({"plan.md": plan}, context=["- **FR-009**: It MUST sort."]) == []


def test_two_features_may_have_the_same_ids():
    assert rows({"001-a/spec.md": SPEC, "002-b/spec.md": SPEC}) == []


@pytest.mark.parametrize(
    ("name", "text", "repeated"),
    [
        ("spec.md", SPEC.replace("FR-004a", "FR-2"), "FR-2"),
        ("", SPEC.replace("FR-004a", "FR-002"), "FR-002"),
        ("spec.md", SPEC.replace("Story 2", "Story 1"), "User Story 1"),
        ("tasks.md", f"{TASKS}\n## Phase 2\n\n- [ ] T002 Test\n- [ ] T003 Ship\n", "T002"),
        ("requirements.md", REQUIREMENTS.replace("ment 2", "ment 1"), "Requirement 1"),
        ("bugfix.md", BUGFIX.replace("2.2", "2.1"), "2.1"),
        ("specs/send/spec.md", DELTA.format("ADDED") + DELTA.format("MODIFIED"), "Retry"),
    ],
)
def test_an_id_that_is_defined_twice(name, text, repeated):
    (found,) = rows({name: text})
    assert f"{repeated} is already defined, by " in found


@pytest.mark.parametrize(
    "documents",
    [
        {"spec.md": f"{SPEC}\n## Coverage\n\n- **FR-001**: T001\n- **FR-002**: T002\n"},
        {"spec.md": f"{SPEC}\nMet so far:\n\n- **SC-001**: yes\n"},
        {"spec.md": f"{SPEC}- **SC-001a**: Even with 500 photos.\n  - **SC-001**: is the base\n"},
        {"spec.md": f"{SPEC}\n```\n- **SC-001**: an example\n```\n"},
        {"tasks.md": f"{TASKS}\n## Done\n\n- [x] T001 Make the table\n"},
        {"specs/a/spec.md": DELTA.format("ADDED"), "specs/b/spec.md": DELTA.format("ADDED")},
        {"specs/a/spec.md": DELTA.format("REMOVED") + DELTA.format("ADDED")},
        {"": f"# One\n\n{DELTA.format('ADDED')}# Two\n\n{DELTA.format('ADDED')}"},
    ],
)
def test_a_restated_id_is_no_second_definition(documents):
    assert rows(documents) == []


RIVAL = "- **FR-002**: Deleted photos MUST stay recoverable for a week.\n"


def test_an_id_that_two_documents_give_to_different_demands():
    (found,) = rows({"plan.md": f"# Plan\n\n{RIVAL}", "spec.md": SPEC})
    assert "plan.md" in found
    assert "FR-002 is already defined in spec.md, by " in found


@pytest.mark.parametrize(
    "other",
    [
        {"plan.md": "- **FR-002**: Albums MUST be listed by their date.\n"},
        {"plan.md": "- **FR-002**: Done, with an index.\n"},
        {"trash/spec.md": RIVAL},
        {"trash.md": f"- **FR-001**: A person MUST confirm each deletion.\n{RIVAL}"},
    ],
)
def test_another_documents_line_may_restate_an_id_or_have_its_own_numbering(other):
    assert rows({"spec.md": SPEC} | other) == []


def test_a_link_is_dead_only_if_nothing_in_the_folder_has_that_name(cli, tmp_path):
    plan = "See [the flow](art/flow.png), [the notes](.notes.md) and [the model](model.md).\n"
    folder = write_files(tmp_path / "albums", {"plan.md": plan, ".notes.md": "x", "spec.md": SPEC})
    write_files(folder, {"art/flow.png": "\0"})
    (dead,) = cli(folder, "--rounds", "0", "--json").json["points"]
    assert dead["quotes"] == ["[the model](model.md)"]
    named = cli(folder / "plan.md", folder / "spec.md", "--rounds", "0", "--json")
    assert named.json["points"] == []


@pytest.mark.parametrize(
    ("name", "text", "cited", "missing"),
    [
        ("requirements.md", REQUIREMENTS, "1.1, 1.2, 2, 1.1-1.2, 1.1-9", None),
        ("requirements.md", REQUIREMENTS, "all of them", None),
        ("requirements.md", REQUIREMENTS, "9.1, 9.2 (billing)", None),
        ("requirements.md", f"{REQUIREMENTS}\n### 3. Speed\n\nText.\n", "3.1", None),
        ("requirements.md", REQUIREMENTS.replace("Requirement ", "要件"), "9.1", None),
        ("other/requirements.md", REQUIREMENTS, "9.1", None),
        ("requirements.md", REQUIREMENTS, "1.3, 2.1", "1.3"),
        ("requirements.md", REQUIREMENTS, "2.1-2.6, 3", "2.6 or 3"),
        ("bugfix.md", BUGFIX, "1.1, 2.2, 2", None),
        ("bugfix.md", BUGFIX, "2.3", "2.3"),
    ],
)
def test_the_criteria_that_kiro_cites(name, text, cited, missing):
    tasks = f"# Plan\n\n- [ ] 7.1 Build it\n  - _Requirements: {cited}_\n"
    expected = [f"there is no requirement {missing}"] if missing else []
    assert problems({name: text, "tasks.md": tasks}) == expected


# Links


FOLDER = frozenset({"spec.md", "sub", "sub/plan.md", "img", "img/Flow chart.png", "linked"})


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (
            "[x](../spec.md#nothing-like-it)",
            "no heading of spec.md has the anchor #nothing-like-it",
        ),
        ("[x](gone.md#a)", "there is no file sub/gone.md"),
        ('![x](../img/gone.png "Title")', "there is no file img/gone.png"),
        ("_[x](./contracts/api.yaml)_", "there is no file sub/contracts/api.yaml"),
        ("[x]: ../gone.md", "there is no file gone.md"),
        ("[x](../spec.md#success-criteria) [x](../spec.md#L12) [x](../SPEC.md)", None),
        ("![x](../img/Flow%20chart.png) [x](../img/) [x](../linked/a.md)", None),
        ("[x](../../gone.md) [x](/gone.md) [x](https://example.org/a.md) [x]({{a}}.md)", None),
        ("[x](../spec) [x](../spec.html) handlers[0](event.data) `[x](gone.md)`", None),
    ],
)
def test_links_to_other_files(text, problem):
    documents = {"spec.md": SPEC, "sub/plan.md": f"# Plan\n\nText.\n\n{text}\n"}
    assert problems(documents, files_in_folder=FOLDER) == ([problem] if problem else [])


def test_a_file_is_not_called_missing_unless_the_folder_is_known():
    assert rows(with_plan("See [it](gone.md).")) == []


# Open questions


@pytest.mark.parametrize(
    "text",
    [
        "- **FR-001**: It MUST keep them for [NEEDS CLARIFICATION: how long?].",
        "- **FR-001**: It MUST keep them for [NEEDS CLARIFICATION]",
        "It uses Go (NEEDS CLARIFICATION: which version?).",
        "**Storage**: Files\n**Testing**: NEEDS CLARIFICATION (no runner yet)",
        "<<[UNRESOLVED naming ]>>\nIt is called a set.\n<<[/UNRESOLVED]>>",
        "It is kept for [NEEDS CLARIFICATION: TBD by the owner].",
        "TODO: ask about it [NEEDS CLARIFICATION: how long?]",
    ],
)
def test_an_open_question_is_reported_once_in_a_single_file(text):
    assert len(rows({"": f"# Spec\n\n{text}\n"})) == 1


@pytest.mark.parametrize(
    "text",
    [
        "- [x] No [NEEDS CLARIFICATION] markers remain",
        "- [ ] No [NEEDS CLARIFICATION] markers remain\n- [ ] All NEEDS CLARIFICATION resolved",
        "**Testing**: [e.g., pytest or NEEDS CLARIFICATION]",
        "**Unknowns**: NEEDS CLARIFICATION items go to the research",
        "Use [NEEDS CLARIFICATION: specific question] for any guess.",
        "*Example of marking unclear requirements:*\n\n- It uses [NEEDS CLARIFICATION: SSO?]",
        "- [NEEDS CLARIFICATION: none currently]",
        "**Testing**: NEEDS CLARIFICATION - resolved in the research",
        "## Resolved\n\n[NEEDS CLARIFICATION: how long?] 30 days.",
        "`[NEEDS CLARIFICATION: a?]`\n\n<!--\n<<[UNRESOLVED]>>\n-->\n\n```\n<<[UNRESOLVED]>>\n```",
    ],
)
def test_words_that_are_no_open_question(text):
    assert rows({"": f"# Spec\n\n{text}\n"}) == []


# Whole reviews


def test_faults_between_documents_are_asked_about_and_mended_as_ruled(cli, tmp_path):
    faulty = with_plan("It meets FR-009, as [listed](spec.md#requirement).")
    faulty["spec.md"] = SPEC.replace("FR-004a", "FR-002").replace(
        "1 s", "[NEEDS CLARIFICATION: how long?]"
    )
    folder = write_files(tmp_path / "albums", faulty)
    result = cli("review", folder, "--json")
    assert list(result.statuses.values()) == ["flagged"] * 4
    cli("decide", "last", titled(result, "Question")["id"], "--fix", '"1 s"')
    cli("decide", "last", titled(result, "never")["id"], "--fix", '"FR-001"')
    cli("decide", "last", titled(result, "twice")["id"], "--fix", '"FR-004a"')
    cli("decide", "last", titled(result, "link")["id"], "--option", 1)
    assert cli("resume", "last", "--json").outcome == "clean"
    cli("apply", "last")
    assert (folder / "spec.md").read_text() == SPEC
    assert "It meets FR-001, as [listed](spec.md#requirements)." in (folder / "plan.md").read_text()


def test_drafts_are_judged_by_running_the_checks_again(cli, tmp_path):
    plan = (
        "It meets FR-009.\n\n## A\n\nOne of of two.\n\n## B\n\nIt is the the same.\n\n## C\n\nTBD"
    )
    folder = write_files(tmp_path / "albums", with_plan(plan))
    first = cli("review", folder, "--implementer", "none", "--json")
    note, doubled, undefined = first.statuses
    second = with_plan(plan.replace("of of", "of"))
    second["spec.md"] = SPEC.replace("- **FR-004a", "- **FR-009**: It MUST sort.\n- **FR-004a")
    write_files(folder, second)
    result = cli("recheck", "last", "--json")
    assert result.statuses == {note: "contested", doubled: "contested", undefined: "resolved"}
    verdicts = result.events("confirmation")
    headway = {event["id"]: event["headway"] for event in verdicts if event.get("headway")}
    assert headway == {note: "untouched", doubled: "partly_answered"}
    (folder / "plan.md").write_text("# Plan\n\nIt meets FR-009.\n")
    result = cli("recheck", "last", "--json")
    assert set(result.statuses.values()) == {"resolved"}
    assert result.outcome == "clean"


def test_a_draft_that_only_renumbers_is_put_to_the_person(cli, spec):
    spec.write_text(NUMBERED.format("Text.\n\n## 4 Last\n\nText."))
    cli(spec, "--implementer", "none", "--json")
    spec.write_text(NUMBERED.format("Text.\n\n## 3 Last\n\nText."))
    result = cli("recheck", "last", "--json")
    assert result.statuses == {"R1-01": "flagged"}
    assert "finds nothing now" in result.events("issue_escalated")[-1]["rationale"]


@pytest.mark.parametrize(
    ("repeated", "findings"),
    [
        ("It meets FR-009. ", 10_000),
        ("FR-009 ", 10_000),
        ("- It meets FR-009\n", 10_000),
        ("[x](gone.md) ", 10_000),
        ("[NEEDS CLARIFICATION: why?] ", 10_000),
        ("FR-001/", 0),
    ],
)
def test_a_huge_document_is_checked_in_time(repeated, findings):
    """If a check were quadratic, these would time out."""
    assert len(rows(with_plan(repeated * 10_000), files_in_folder=FOLDER)) == findings


@pytest.mark.parametrize(
    "task",
    [
        "Reject deleted accounts (FR-044)",
        "Return 404 for removed users (FR-001, FR-044)",
        "Add feature flag per FR-044",
        "Validate the example payload (FR-044).",
    ],
)
def test_what_a_task_builds_casts_no_doubt_on_the_id_that_ends_it(task):
    (found,) = rows({"spec.md": SPEC, "tasks.md": f"# Tasks\n\n- [ ] T001 {task}\n"})
    assert "FR-044" in found


def test_requirements_may_stand_right_under_the_title():
    text = "# Albums\n\n### Requirement 1: Make\n\nText.\n\n### Requirement 1: Share\n\nText.\n"
    (found,) = rows({"requirements.md": text})
    assert "Requirement 1 is already defined" in found
