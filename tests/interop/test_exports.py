"""A review is exported as a decision record, in Markdown or HTML, and as SARIF."""

import json
import os
import subprocess
from html.parser import HTMLParser

import pytest

from drafthouse_tui.text import sha256
from tests.support.debates import DEBATE_WITH_MARKUP, LIVE_MARKUP
from tests.support.github_markdown import Rendered
from tests.support.outside_tools import outside_tool
from tests.support.reviews import SPEC, point


@pytest.fixture
def reviewed(review):
    """Give the result of a finished review whose points end in several ways."""
    return review(**DEBATE_WITH_MARKUP)


class Page(HTMLParser):
    """Collects the tags of an HTML page, and the text that a reader would see."""

    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data.replace("\u2060", "")


@pytest.mark.parametrize("form", ["md", "html"])
def test_a_decision_record_has_the_rejected_points_keeps_text_as_text_and_has_no_memos(
    reviewed, cli, form
):
    said = cli("export", "last", "--format", form).out
    page = Page(Rendered(said).html if form == "md" else said)
    for words in (
        "withdrawn",
        "It is the house value.",
        "Option 2: Hold for review",
        LIVE_MARKUP.replace("\x1b", "␛"),
        "Not applied",
    ):
        assert words in page.text
    assert {"script", "img", "em"}.isdisjoint(page.tags)
    assert page.tags.count("h1") == 1
    assert "Private" not in said
    assert "\x1b" not in said
    if form == "md":
        assert "@team" not in said.partition("```diff")[0]


def test_sarif_has_the_lines_of_the_persons_own_file(reviewed, cli, spec):
    def results():
        (run,) = json.loads(cli("export", "last", "--format", "sarif").out)["runs"]
        found = {}
        for result in run["results"]:
            line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
            is_suppressed = bool(result["suppressions"])
            found[result["properties"]["id"]] = (result["level"], line, is_suppressed)
        return found

    assert results() == {
        "R1-01": ("error", 5, False),
        "R1-02": ("error", 9, False),
        "R1-03": ("note", 5, True),
        "R1-04": ("error", 18, False),
    }
    spec.write_text(f"Two more\n\n{SPEC}")
    assert results()["R1-02"] == ("error", 11, False)
    cli("apply", "last")
    assert results()["R1-02"] == ("error", 13, False)
    assert "R1-01" not in results()


def test_sarif_says_when_the_review_did_not_finish(review, cli):
    review(r1="<<EXIT 1>>")
    (run,) = json.loads(cli("export", "last", "--format", "sarif").out)["runs"]
    assert run["results"] == []
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_has_what_github_asks_for_and_tells_points_on_one_line_apart(review, cli, spec):
    def run():
        return cli("export", "last", "--format", "sarif").json["runs"][0]

    def fingerprints():
        return [result["partialFingerprints"] for result in run()["results"]]

    line = "The call 🙂 waits until the gateway answers."
    spec.write_bytes(f"\ufeff# Payments\r\n\r\n{line}\r\n".encode())
    review("--implementer", "none", r1=point("It can hang") + point("Nobody is told of a failure"))
    (rule,) = run()["tool"]["driver"]["rules"]
    assert rule["fullDescription"]["text"]
    assert rule["help"]["text"]
    regions = [result["locations"][0]["physicalLocation"]["region"] for result in run()["results"]]
    whole_line = {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": len(line) + 2}
    assert regions == [whole_line, whole_line]

    before = fingerprints()
    assert before[0]["point/v1"] == sha256("It can hang\nwaits until the gateway answers")
    assert before[0]["primaryLocationLineHash"] != before[1]["primaryLocationLineHash"]
    spec.write_text(f"# Payments\n\nMore.\n\n{line}\n")
    assert fingerprints() == before


@pytest.mark.github_cli
def test_a_pull_request_is_exported_with_no_clone(github, agent, cli):
    github.repository.push({"docs/design.md": SPEC})
    agent.says(r1=point())
    cli("review", "--pr", github.url, "--reviewer", agent.name, "--json")
    cli("post", "last", "--submit")
    (result,) = cli("export", "last", "--format", "sarif").json["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("docs/design.md", 5)
    for form in ("md", "html"):
        assert "round 1: posted" in cli("export", "last", "--format", form).out


@pytest.mark.export_checker
def test_the_sarif_passes_microsofts_validator(reviewed, cli, tmp_path):
    def errors(text):
        (tmp_path / "r.sarif").write_text(text)
        command = [
            outside_tool("DRAFTHOUSE_TEST_SARIF"),
            "validate",
            "r.sarif",
            "--level",
            "Error",
            "-o",
            "out.sarif",
            "--log",
            "ForceOverwrite",
        ]
        subprocess.run(
            command,
            env={**os.environ, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
            capture_output=True,
            check=False,
        )
        return json.loads((tmp_path / "out.sarif").read_text("utf-8-sig"))["runs"][0]["results"]

    said = cli("export", "last", "--format", "sarif").out
    assert errors(said) == []
    assert errors(said.replace('"startLine": 5', '"startLine": 0')) != []


@pytest.mark.export_checker
def test_the_page_shows_its_text_and_runs_nothing_in_chromium(reviewed, cli, tmp_path):
    page = tmp_path / "r.html"
    page.write_text(cli("export", "last", "--format", "html").out)
    flags = [
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        f"--user-data-dir={tmp_path}/profile",
        "--dump-dom",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    environment = {**os.environ, "PATH": os.defpath}
    shown = subprocess.run(
        [outside_tool("DRAFTHOUSE_TEST_CHROMIUM"), *flags, page.as_uri()],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    dom = Page(shown.stdout)
    assert f"<title>Review of {tmp_path.name}/design.md</title>" in shown.stdout
    assert "⚑ flagged" in dom.text
    assert "<img src=x>" in dom.text
    assert {"script", "img", "link", "iframe"}.isdisjoint(dom.tags)
    assert dom.tags.count("article") == 4


def test_sarif_can_leave_out_what_github_would_alert_on_although_it_is_closed(reviewed, cli):
    (run,) = cli("export", "last", "--format", "sarif", "--omit-suppressed").json["runs"]
    assert [result["properties"]["id"] for result in run["results"]] == ["R1-01", "R1-02", "R1-04"]
    assert "is for --format sarif" in cli("export", "last", "--omit-suppressed").err
