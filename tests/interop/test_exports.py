"""Exports, schemas, completion, and a review's folder on another machine."""

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.start.requests import OpenReview
from drafthouse_tui.interop.schemas import schema_files
from drafthouse_tui.store.record import Record
from tests.support.debates import (
    DEBATE_WITH_MARKUP,
    LIVE_MARKUP,
)
from tests.support.reviews import ROOT, SPEC, git
from tests.support.screen import running

BASH = shutil.which("bash")


@pytest.fixture
def reviewed(review):
    return review(**DEBATE_WITH_MARKUP)


class Page(HTMLParser):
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
    page = Page(MarkdownIt("commonmark").enable("table").render(said) if form == "md" else said)
    for words in (
        "Rejected",
        "It is the house value.",
        "Option 2: Hold for review",
        LIVE_MARKUP.replace("\x1b", "␛"),
        "Not applied",
    ):
        assert words in page.text
    assert ({"script", "img", "em"} & set(page.tags), page.tags.count("h1")) == (set(), 1)
    assert (
        "Private" in said,
        "\x1b" in said,
        "@team" in said.partition("```diff")[0] and form == "md",
    ) == (
        False,
        False,
        False,
    )


def test_sarif_has_the_lines_of_the_persons_own_file(reviewed, cli, spec):
    def results():
        (run,) = json.loads(cli("export", "last", "--format", "sarif").out)["runs"]
        return {
            r["properties"]["id"]: (
                r["level"],
                r["locations"][0]["physicalLocation"]["region"]["startLine"],
                bool(r["suppressions"]),
            )
            for r in run["results"]
        }

    assert results() == {
        "R1-01": ("error", 5, False),
        "R1-02": ("error", 9, False),
        "R1-03": ("note", 5, True),
        "R1-04": ("error", 18, False),
    }
    spec.write_text(f"Two more\n\n{SPEC}")
    assert results()["R1-02"] == ("error", 11, False)
    cli("apply", "last")
    assert (results()["R1-02"], "R1-01" in results()) == (("error", 13, False), False)


def test_sarif_says_when_the_review_did_not_finish(review, cli):
    review(r1="<<EXIT 1>>")
    (run,) = json.loads(cli("export", "last", "--format", "sarif").out)["runs"]
    assert (run["results"], run["invocations"][0]["executionSuccessful"]) == ([], False)


def outside_tool(variable):
    if not (program := os.environ.get(variable)):
        pytest.skip(f"{variable} is not set; .ci/export-checkers installs that program")
    return program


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
    (page := tmp_path / "r.html").write_text(cli("export", "last", "--format", "html").out)
    quiet = [
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    flags = [
        *quiet,
        f"--user-data-dir={tmp_path}/profile",
        *["--no-sandbox"] * (os.geteuid() == 0),
        "--dump-dom",
    ]
    environment = {**os.environ, "PATH": os.defpath}
    shown = subprocess.run(
        [outside_tool("DRAFTHOUSE_TEST_CHROMIUM"), *flags, page.as_uri()],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    dom = Page(shown.stdout)
    assert (
        "<title>Review of design.md</title>" in shown.stdout,
        "⚑ flagged" in dom.text,
        "<img src=x>" in dom.text,
    ) == (True, True, True)
    assert ({"script", "img", "link", "iframe"} & set(dom.tags), dom.tags.count("article")) == (
        set(),
        4,
    )


def test_the_published_schemas_are_those_of_the_code_and_fit_what_it_writes(reviewed):
    assert {
        path.name: path.read_text() for path in (ROOT / "schemas").iterdir()
    } == schema_files(), "run: make schemas"
    event, ledger, report = (
        Draft202012Validator(json.loads(text)) for text in schema_files().values()
    )
    report.validate(reviewed.json)
    for validator, name in ((event, "debate.jsonl"), (ledger, "ledger.jsonl")):
        for line in reviewed.file(name).splitlines():
            validator.validate(json.loads(line))
    assert not report.is_valid(reviewed.json | {"outcome": "fine"})
    assert not event.is_valid({**reviewed.events("confirmation")[0], "verdict": "maybe"})


def test_the_manual_names_every_event_and_every_field_of_the_json():
    event, _, report = map(json.loads, schema_files().values())
    names = [
        part["properties"]["event"]["const"]
        for part in event["$defs"].values()
        if "event" in part.get("properties", {})
    ]
    assert [
        name
        for name in names
        if f"`{name}`" not in (ROOT / "docs/read-a-stored-review.md").read_text()
    ] == []
    fields = {
        field
        for part in (report, *report["$defs"].values())
        for field in part.get("properties", {})
    }
    assert {
        field
        for field in fields
        if not re.search(f'[`"]{field}[`"]', (ROOT / "docs/commands.md").read_text())
    } == set()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("exp", "export"),
        ("show de", "design-"),
        ("export last --format s", "sarif"),
        ("review --fail", "--fail-on"),
    ],
)
def test_bash_completes_commands_flags_and_ids(review, cli, tmp_path, typed, offered):
    review(r1="SIGNAL: APPROVED")
    (tmp_path / "completion").write_text(cli("completion", "bash").out)
    words = f"COMP_WORDS=(drafthouse {typed}); COMP_CWORD={len(typed.split())}"
    script = f'. ./completion; {words}; _shtab_drafthouse; echo "$COMPREPLY"'
    assert subprocess.check_output(
        [BASH, "-c", script], env={**os.environ, "PATH": os.defpath}, text=True
    ).startswith(offered)


@pytest.fixture
def clone(reviewed, home, tmp_path, spec):
    git(tmp_path, "clone", "-q", reviewed.folder, "from a colleague")
    shutil.rmtree(home)
    spec.unlink()
    return tmp_path / "from a colleague"


def test_a_clone_can_be_read_but_its_agents_and_paths_are_never_used(clone, cli, reviewed, agent):
    calls = agent.calls
    assert cli("show", "from a colleague", "--json").statuses == reviewed.statuses
    assert (cli("verify", clone).code, cli("export", clone, "--format", "sarif").code) == (0, 0)
    for command in (
        ["resume"],
        ["apply"],
        ["apply", "--patch"],
        ["fork", "--round", 0],
        ["decide", "R1-02", "--defer"],
    ):
        result = cli(command[0], clone, *command[1:])
        assert (result.code, "elsewhere" in result.err or "read-only" in result.err) == (2, True)
    assert (agent.calls, cli("show", clone.parent).code) == (calls, 2)


async def test_a_clone_opens_on_screen(clone):
    async with running(OpenReview(clone)) as s:
        await s.sees("2 need you")
        await s.press("[", "[")
        assert (
            "read-only" in s.text(s.screen.status),
            "until the gateway" in s.words(s.panes.spec),
        ) == (True, True)
        await s.press("e")
        await s.sees("outside DraftHouse's home")


@pytest.fixture
def held(reviewed):
    record = Record.open(reviewed.folder, write=True)
    yield record
    record.close()


async def test_open_follows_a_review_that_another_process_writes(held):
    async with running(OpenReview(held.folder)) as s:
        await s.sees("read-only, in use elsewhere")
        person.rule(held, ["R1-02"], Decision.FIX, "Refund at once.")
        await s.sees("R1-02 ruled: fix", s.panes.debate)
        assert "following: implementer next" in s.text(s.screen.status)
        held.close()
        await s.until(lambda: "in use elsewhere" not in s.text())
