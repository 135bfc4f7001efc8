"""Checks the built-in agent: what each rule finds and leaves alone, and how it plays its roles."""

import pytest

from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.agents.rules.turns import CHECKS
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from tests.support.reviews import ROOT, point

EXAMPLE = ROOT / "examples" / "payments.md"
FRAME = "# Title\n\n## 1 One\n\nText.\n\n## 2 Two\n\n{}\n"


def found(text, syntax=Syntax.MARKDOWN):
    """Return the title of the check and the problem, for all that the rules find in a text."""
    prose = Prose(read_document(text, syntax))
    return [(check.title, finding.problem) for check in CHECKS for finding in check.find(prose)]


@pytest.mark.parametrize(
    ("text", "title", "words"),
    [
        ("TODO: write this.", "TODO", "write this"),
        ("The limit is TBD.", "TODO", "The limit is TBD"),
        ("Text. [TODO: say how `N` is set.] More.", "TODO", "say how `N` is set"),
        ("| a | b |\n|---|---|\n| x | TBD |", "TODO", "TBD"),
        ("Text.\n\n## 3 Three", "Section with nothing", "is empty"),
        ("<!-- Describe it. -->", "Section with nothing", "template"),
        ("_[Describe the design here]_", "Section with nothing", "template"),
        ("See [it](#1-onee).", "Reference", "nearest is #1-one"),
        ("See [the other part][gone].", "Reference", "[gone] is never defined"),
        ("As §7.2 explains.", "Reference", "no section 7.2"),
        ("See Section 9.", "Reference", "no section 9"),
        ("Text.\n\n## 2 Again\n\nText.", "Section number", "repeats"),
        ("Text.\n\n## 4 Four\n\nText.", "Section number", "there is no 3"),
        ("### 2.2 Sub\n\nText.", "Section number", "no 2.1"),
        ("It is in the\nthe store.", "Doubled", "the the"),
        ("The the store is big.", "Doubled", "The the"),
        ("Search should be fast.", "Requirement", "should be fast"),
        ("- It must be scalable and reliable\n- It has a cache", "Requirement", "scalable"),
    ],
)
def test_true_findings(text, title, words):
    ((check, problem),) = found(FRAME.format(text))
    assert check.startswith(title)
    assert words in problem


@pytest.mark.parametrize(
    "text",
    [
        "```\nTODO: the the [x](#gone) §9 should be fast.\n```",
        "- item\n\n  ```\n  TODO: the the\n  ```",
        "Use `TODO: the the` here. <!-- TODO: later -->",
        'It flags "TODO" and “should be fast.” in prose.',
        "The TODO list app stores TODO items, and finds TODO and TBD markers.",
        "See https://example.org/TODO and TODO.md.",
        "> What parts are still TBD?",
        "### 2.1 Sub\n\nText.",
        "[a]: https://example.org/a",
        "See [one](#1-one), [top](#), [One](#1-One) and [x](#own). <a name='own'></a>",
        "Index with a[i][j], or match [a-z][0-9], in [sig-node][Serial] tests.",
        "See [the guide][g].\n\n[G]: https://example.org",
        "See §1, RFC 9110 §15.5, §4 of the Licence, and Section 12 of [HTTP](https://example.org).",
        "1. First\n2. Second, unlike §2.1.",
        "We know that that is so; it had had no effect. What it is is plain.",
        "Users log in in the morning, opt-in in bulk, "
        "and find the host it connects to to fetch it.",
        "Leave it on on weekends. The team it is routed to to be triaged signed in with with SSO.",
        "Use a logical or or a bitwise and and stop.",
        "Cards start in TODO.\n\n- TODO: the card has not been started.",
        "The subject is [Task Board][Urgent], and weights [source node][target node] are summed.",
        "The lease (section 12) applies. We follow the OAuth framework, as section 6 describes.",
        "The export should be fast.\n\n- p99 under 200 ms\n\n> Backups must be reliable.",
        "Retries should be fast. We mean within fifty milliseconds.",
        "### 1.0 release\n\nText.\n\n### 1.2 release\n\nText.",
        "Run `a` a second time. Plan A a week.",
        "Search should be fast: under 200 ms. It must be fast. The budget is 50 ms.",
        "It should be fast enough to fill a frame, and should be faster than today.",
        "Text.\n\n## History\n\n### 1.0 First\n\nText.\n\n### 1.5 Next\n\nText.",
        "Text.\n\n## Errors\n\n### 404 Not Found\n\nText.\n\n### 500 Oops\n\nText.",
    ],
)
def test_look_alikes_are_not_reported(text):
    assert found(FRAME.format(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Keys are per tenant, and rotate as described in section 7.",
        "Exports never include card numbers, and the download must be fast.",
        "It is purged after 90 days by a job whose owner is TBD.",
        "**TODO:** pick a codec. Candidates are zstd and gzip.",
        "1. TODO: describe the transform\n   - a detail",
        "- The API must be reliable.\n  - a detail",
        "TODO：确定过期时间。缓存使用 LRU 淘汰。",
        "<table><tr><td>Limit</td><td>TBD</td></tr></table>",
    ],
)
def test_nothing_is_deleted_that_says_more_than_the_fault(cli, spec, text):
    spec.write_text(FRAME.format(text))
    assert cli(spec, "--json").json["points"][0]["options"] == []


def test_a_link_is_not_pointed_at_another_number(cli, spec):
    spec.write_text(FRAME.format("See [three](#3-two)."))
    assert cli(spec, "--json").json["points"][0]["options"] == [
        "Remove the reference (a link keeps its words)"
    ]


def test_new_contents_entries_follow_their_neighbours(cli, spec):
    sections = "## 1. A\n\nx\n\n## 2. B {#own}\n\nx\n\n## 3. C\n\nx\n"
    spec.write_text(f"# T\n\nContents:\n\n1. [A](#1-a)\n2. [C](#3-c)\n\n{sections}")
    assert "1. [A](#1-a)\n2. [B](#own)\n3. [C](#3-c)\n" in cli(spec, "--json").file("spec.md")


def test_a_restructuredtext_table_is_read_cell_by_cell():
    tables = "+---------+\n| the the |\n+---------+\n\n=== ===\nthe the\n=== ===\n"
    assert found(tables, Syntax.RST) == [("Doubled word", '"the the"')]


def test_restructuredtext():
    text = (
        "Title\n=====\n\nSee `Usage`_ and `Gone`_.\n\n"
        "Usage\n=====\n\n::\n\n  TODO: the the\n\n.. TODO: a comment\n"
    )
    assert found(text, Syntax.RST) == [
        ("Reference to nowhere", 'no heading or target is called "Gone"')
    ]


def test_repeats_are_one_point_and_are_all_mended(cli, spec):
    spec.write_text(FRAME.format("It is the the same.\n\nIt is the the same.\n\nOne of of two."))
    result = cli(spec, "--json")
    assert result.statuses == {"R1-01": "resolved"}
    assert result.file("spec.md") == FRAME.format(
        "It is the same.\n\nIt is the same.\n\nOne of two."
    )


def test_a_result_always_says_that_no_model_read_the_spec(cli, spec):
    result = cli(spec, "--json")
    assert result.outcome == "clean"
    for text in (
        result.err,
        result.json["notice"],
        result.file("summary.md"),
        cli("resume", "last").out,
    ):
        assert "No model read this spec" in text
    with_another_reviewer = cli("resume", "last", "--reviewer", "command:cat", "--json")
    assert "No model read" in with_another_reviewer.json["notice"]


def test_the_example_is_mended_where_there_is_one_answer_and_then_as_ruled(cli):
    result = cli(EXAMPLE, "--json")
    points = [
        (raised["title"].split()[0], raised["priority"], raised["status"])
        for raised in result.json["points"]
    ]
    assert points == [
        ("TODO", "MEDIUM", "flagged"),
        ("Section", "MEDIUM", "flagged"),
        ("Reference", "MEDIUM", "flagged"),
        ("Table", "MEDIUM", "resolved"),
        ("Doubled", "LOW", "resolved"),
        ("Requirement", "LOW", "flagged"),
    ]
    contents = (
        "- [5 Security](#5-security)\n- [6 Rollout](#6-rollout)\n"
        "- [7 Monitoring](#7-monitoring)\n\n"
    )
    assert contents in result.file("spec.md")
    cli("decide", "last", "R1-01", "--option", 1)
    cli("decide", "last", "R1-02", "--option", 2)
    cli("decide", "last", "R1-03", "--option", 1)
    cli("decide", "last", "R1-06", "--fix", '"Checkout answers within 2 s."')
    result = cli("resume", "last", "--json")
    text = result.file("spec.md")
    assert result.outcome == "clean"
    assert set(result.statuses.values()) == {"resolved"}
    assert found(text) == []
    assert "row.\n\n### 4.4" in text
    assert "raise an\nalert.\n" in text
    assert "- Checkout answers within 2 s.\n" in text
    assert "Monitoring" not in text
    assert len(result.statuses) == 6


def test_an_instruction_is_never_pasted_into_the_spec(cli):
    cli(EXAMPLE, "--json")
    cli("decide", "last", "R1-01", "--fix", 'Say something like "refund it"')
    result = cli("resume", "last", "--json")
    assert result.statuses["R1-01"] == "flagged"
    assert "refund it" not in result.file("spec.md")
    assert "cannot follow that ruling" in result.json["points"][0]["thread"][-1]["text"]


def test_after_a_ruling_that_they_cannot_follow_the_usual_fix_is_an_option(cli):
    cli(EXAMPLE, "--rounds", 0, "--json")
    cli("decide", "last", "R1-04", "--fix", "Make it prettier")
    result = cli("resume", "last", "--rounds", 3, "--json")
    assert result.statuses["R1-04"] == "flagged"
    cli("decide", "last", "R1-04", "--option", 1)
    assert cli("resume", "last", "--json").statuses["R1-04"] == "resolved"


def test_the_rules_do_not_pretend_to_answer_a_model(cli, spec, agent):
    agent.says(r1=point("Doubled word"))
    result = cli(spec, "--reviewer", agent.name, "--implementer", "rules", "--json")
    assert result.statuses == {"R1-01": "flagged"}


def test_the_rules_confirm_by_checking_again(cli, spec, agent):
    spec.write_text(FRAME.format("TODO: write this."))
    agent.says(i1="### R1-01: FIXED\n<find>write this</find><replace>write this soon</replace>")
    result = cli(spec, "--implementer", agent.name, "--rounds", 1, "--json")
    assert result.statuses == {"R1-01": "contested"}
    assert result.json["notice"].startswith("No model reviewed")


def test_a_ruling_covers_only_the_places_that_the_person_was_told_of(cli, spec):
    spec.write_text(
        "# T\n\nText.\n\n## Notes\n\nTODO: write this.\n\n## Empty\n\n## End\n\nText.\n"
    )
    by_title = {point["title"]: point for point in cli(spec, "--json").json["points"]}
    for word in ("TODO", "Empty"):
        point = next(point for point in by_title.values() if word in str(point["quotes"]))
        options = enumerate(point["options"], start=1)
        option = next(number for number, text in options if text.startswith("Delete"))
        cli("decide", "last", point["id"], "--option", option)
        result = cli("resume", "last", "--json")
    assert "## Notes" in result.file("spec.md")
    assert result.statuses[point["id"]] == "flagged"
    assert '"Notes"' in result.events("issue_escalated")[-1]["rationale"]
    cli("decide", "last", point["id"], "--option", option)
    assert "## Notes" not in cli("resume", "last", "--json").file("spec.md")


@pytest.mark.parametrize(
    ("start", "repeated", "times", "end", "findings"),
    [
        ("TODO", "*", 200_000, "b", 1),
        ("TBD b", " ", 200_000, "c", 1),
        ("This section must be filled", " ", 200_000, ". Soon.", 0),
        ("", "(TBD) ", 10_000, "", 10_000),
        ("", "It must be fast. ", 10_000, "", 10_000),
        ("", "Then see section 9. ", 10_000, "", 10_000),
    ],
)
def test_a_huge_paragraph_is_checked_in_time(start, repeated, times, end, findings):
    """If a check were quadratic, these would time out."""
    assert len(found(FRAME.format(start + repeated * times + end))) == findings


def test_a_section_number_too_long_for_an_int_does_not_crash():
    digits = "9".ljust(5000, "9")
    assert len(found(FRAME.format(f"As §1.{digits} says."))) == 1
    assert found(FRAME.format(f"### 2.{digits} Deep\n\nText.")) == []
