import json
import os
import subprocess
import sys

import pytest

from drafthouse_tui import __version__
from tests.support.reviews import APPROVE, SPEC, answer, escalate, fix, git, point


def test_version(cli):
    assert cli("--version").out == f"drafthouse {__version__}\n"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("absent.md", None, "There is no file"),
        ("empty.md", b" \n\n", "is empty"),
        ("image.md", b"\x89PNG\r\n\x1a\n\0\0", "is binary"),
        ("design.docx", b"PK\x03\x04", "pandoc design.docx"),
        ("design.pdf", b"%PDF-1.7", "pdftotext"),
        ("renamed.md", b"%PDF-1.7", "is a PDF"),
        ("huge.md", b"word\n" * 1_100_000, "5 MB"),
        ("home/", None, "is a folder"),
        ("\x1b[31m[/x].md", None, "␛[31m[/x].md"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_spec_exits_2_and_leaves_nothing(cli, home, tmp_path, name, data, words):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    result = cli("review", name)
    assert (result.code, result.out, home.exists()) == (2, "", False)
    assert words in result.err


def test_a_pipe_is_refused_without_waiting_for_it(cli, tmp_path):
    os.mkfifo(tmp_path / "pipe.md")
    assert "is a pipe" in cli("review", "pipe.md").err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--reviewer", "nonesuch"], "no agent called 'nonesuch'"),
        (["--reviewer", ""], "no agent called"),
        (["--reviewer", "anthropic"], "ANTHROPIC_API_KEY"),
        (["--reviewer", "claude-opus-5-6"], "ANTHROPIC_API_KEY"),
        (["--implementer", "gpt-6-luna"], "OPENAI_API_KEY"),
        (["--reviewer", "ollama"], "ollama:MODEL"),
        (["--reviewer", "compat:m"], "--base-url"),
        (["--reviewer", "compat:m", "--base-url", "localhost:80"], "must be a URL"),
        (
            ["--reviewer", "compat:m", "--base-url", "http://me:hunter2@127.0.0.1"],
            "cannot hold a password",
        ),
        (["--base-url", "http://127.0.0.1:1"], "--base-url is for"),
        (["--reviewer", "command:no-such-program"], "was not found"),
        (["--reviewer", "command:cat 'open"], "Check its quotes"),
        (["--reviewer", "command:"], "needs a program"),
        (["--rounds", "-1"], "whole number"),
        (["--fail-on", "urgent"], "invalid choice"),
    ],
)
def test_a_bad_agent_or_flag_exits_2_and_leaves_nothing(cli, home, spec, flags, words):
    result = cli("review", spec, *flags)
    assert (result.code, home.exists()) == (2, False)
    assert words in result.err
    assert "hunter2" not in result.err


def test_no_git(cli, home, spec, monkeypatch):
    monkeypatch.setenv("PATH", str(spec.parent))
    result = cli("review", spec)
    assert (result.code, "install git" in result.err, home.exists()) == (2, True, False)


def test_a_home_that_cannot_be_made(cli, spec, monkeypatch):
    monkeypatch.setenv("DRAFTHOUSE_HOME", str(spec / "inside-a-file"))
    result = cli("review", spec)
    assert (result.code, "Set DRAFTHOUSE_HOME" in result.err) == (2, True)


def test_a_mistyped_command(cli):
    assert "drafthouse resume" in cli("resuem", "last").err


def test_the_json_object(review, cli, spec):
    result = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    data = result.json
    assert (
        data["round"],
        data["running"],
        data["unapplied_changes"],
        data["original_changed"],
    ) == (
        2,
        False,
        True,
        False,
    )
    assert (data["warnings"], data["notice"]) == ([], None)
    assert data["usage"] == {
        "input_tokens": 0,
        "cached_tokens": 0,
        "output_tokens": 0,
        "cost_usd": None,
        "estimated": False,
    }
    assert [entry["id"] for entry in data["points"][0]["thread"]] == ["R1-01", "R1-01.2", "R1-01.3"]
    assert cli("show", data["id"][:8], "--json").json == data
    spec.write_text("Edited since.")
    assert cli("show", "last", "--json").json["original_changed"] is True


def test_show_a_round(review, cli):
    result = review(r1=point(), i1=fix(), r2=answer("R1-01", "RESOLVED"))
    assert cli("show", "last").out == result.file("summary.md")
    assert cli("show", "last", "--round", 1, "--json").statuses == {"R1-01": "addressed"}
    assert cli("show", "last", "--round", 0, "--json").json["unapplied_changes"] is False
    assert cli("show", "last", "--round", 7).code == 2


def test_list_and_ids(review, cli):
    assert (cli("list").code, cli("show", "last").code) == (0, 2)
    first = review(r1=APPROVE).json["id"]
    second = review(r1=point(), i1=escalate()).json["id"]
    rows = [line.split()[:2] for line in cli("list").out.splitlines()[1:]]
    assert rows == [[second, "needs_human"], [first, "clean"]]
    assert "could mean" in cli("show", "design").err
    assert "drafthouse list" in cli("show", "../..").err
    assert "needs a terminal" in cli("open", first).err


def test_a_review_from_a_newer_version_is_refused_and_still_listed(review, cli):
    folder = review(r1=APPROVE).folder
    (folder / "review.json").write_text(json.dumps({"format_version": 99}))
    git(folder, "-c", "user.name=x", "-c", "user.email=x@example.org", "commit", "-qam", "Newer")
    assert "Upgrade DraftHouse" in cli("show", "last").err
    assert "unreadable" in cli("list").out


@pytest.mark.parametrize(
    ("flags", "status", "text"),
    [
        (["--option", 1], "open", "Refund at once"),
        (["--fix", "Do both."], "open", "Do both."),
        (["--dismiss"], "dismissed", ""),
        (["--defer", "Next year."], "deferred", "Next year."),
    ],
)
def test_decide_commits_a_ruling_and_calls_nobody(review, agent, cli, flags, status, text):
    review(r1=point(), i1=escalate())
    assert cli("decide", "last", "R1-01", *flags).code == 0
    shown = cli("show", "last", "--json")
    assert (shown.statuses["R1-01"], shown.events("ruling")[0]["text"], agent.calls) == (
        status,
        text,
        ["r1", "i1"],
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["R1-09", "--defer"], "Its points are R1-01"),
        (["R1-01", "--option", 3], "has 2 options"),
        (["R1-01", "--option", 0], "has 2 options"),
        (["R1-01", "--fix", " "], "needs words"),
        (["R1-01"], "required"),
    ],
)
def test_a_bad_ruling_changes_nothing(review, cli, arguments, words):
    before = review(r1=point(), i1=escalate()).json
    result = cli("decide", "last", *arguments)
    assert (result.code, words in result.err, cli("show", "last", "--json").json) == (
        2,
        True,
        before,
    )


def test_evidence(cli, spec, tmp_path):
    (tmp_path / "new.md").write_text(SPEC.replace("5 s", "9 s"))
    assert cli("evidence", spec, "new.md", "§1", "Refunds", "§7", "--json").json == [
        {"location": "§1", "verdict": "changed"},
        {"location": "Refunds", "verdict": "unchanged"},
        {"location": "§7", "verdict": "not_found"},
    ]
    assert cli("evidence", spec, "new.md", "§1").out.split() == ["changed", "§1"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["list"], {"textual", "anthropic", "openai"}),
        (["design.md", "--json"], {"textual", "anthropic", "openai"}),
        ([], {"pydantic"}),
    ],
)
def test_heavy_imports_wait_until_they_are_needed(spec, arguments, unwanted):
    script = "import sys; from drafthouse_tui.cli.main import main; main(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    ).stdout
    assert unwanted.isdisjoint(loaded.splitlines()[-1].split())


@pytest.mark.parametrize(("option", "words"), [(1, "deleted 120 days"), (2, "up to 30 days")])
def test_the_demo_says_it_is_scripted_and_acts_on_either_ruling(cli, monkeypatch, option, words):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    first = cli("demo")
    assert (first.code, "Scripted demo" in first.out, "needs_human" in first.out) == (0, True, True)
    cli("decide", "last", "R1-02", "--option", option)
    result = cli("resume", "last", "--json")
    assert (result.outcome, words in result.file("spec.md"), result.json["warnings"]) == (
        "clean",
        True,
        [],
    )


def test_the_demo_cannot_be_seated_on_another_spec(cli, spec):
    assert "no agent called 'demo'" in cli(spec, "--reviewer", "demo").err
