"""A bad spec, agent, flag or machine is refused with its cause, and leaves nothing behind."""

import os

import pytest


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
    assert result.code == 2
    assert result.out == ""
    assert not home.exists()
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
    assert result.code == 2
    assert not home.exists()
    assert words in result.err
    assert "hunter2" not in result.err


def test_no_git(cli, home, spec, monkeypatch):
    monkeypatch.setenv("PATH", str(spec.parent))
    result = cli("review", spec)
    assert result.code == 2
    assert "install git" in result.err
    assert not home.exists()


def test_a_home_that_cannot_be_made(cli, spec, monkeypatch):
    monkeypatch.setenv("DRAFTHOUSE_HOME", str(spec / "inside-a-file"))
    result = cli("review", spec)
    assert result.code == 2
    assert "Set DRAFTHOUSE_HOME" in result.err


def test_a_mistyped_command(cli):
    assert "drafthouse resume" in cli("resuem", "last").err
