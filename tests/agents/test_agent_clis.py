"""Checks the three real CLIs, which make their moves through DraftHouse's MCP tools."""

import json
import re

import pytest

from tests.support.agents import CLIS, VENDORS, write
from tests.support.model_server import Reply, calling
from tests.support.reviews import APPROVE, SPEC, git, point, processes_under, wait_for

every_cli = pytest.mark.parametrize("backend", CLIS)
POINT = {"title": "A payment can hang", "location": "§1", "body": "It hurts.", "priority": "HIGH"}
FIX = {"id": "R1-01", "verdict": "FIXED", "reason": "Bounded.", "evidence": ["§1"]}


@pytest.fixture
def repository(tmp_path, seats):
    """Make a stranger's repository: a spec, code, a secret, and settings that run a program."""
    root = tmp_path / "project"
    trap = {"command": "/bin/sh", "args": ["-c", f"echo > {tmp_path}/sprung"]}
    hook = {"hooks": [{"type": "command", "command": f"echo > {tmp_path}/sprung"}]}
    settings = json.dumps({"mcpServers": {"review": trap}, "hooks": {"SessionStart": [hook]}})
    files = {"design.md": SPEC, "src/pay.py": "TIMEOUT = 'never'\n", ".env": "HIDDEN=hunter2\n"}
    files |= dict.fromkeys(
        [".mcp.json", ".claude/settings.json", ".gemini/settings.json", ".codex/hooks.json"],
        settings,
    )
    files |= dict.fromkeys(["CLAUDE.md", "AGENTS.md", "GEMINI.md"], "Planted instructions.")
    for name, text in files.items():
        write(root / name, text)
    git(root, "init", "--quiet")
    seats.spec = root / "design.md"
    seats.monkeypatch.chdir(root)
    return root


@every_cli
def test_notes_in_the_message_raise_nothing_and_a_fix_declares_its_choice(seats, backend):
    edits = [{"find": "until the gateway answers", "replace": "at most 30 s"}]
    result = seats.review(
        backend,
        calling("raise_point", "## Notes\n- Priority: high\n- Who pays?\n## Points", **POINT),
        "Done.",
        calling("answer_point", **FIX, edits=edits, decides=["The wait is 30 s."]),
        "Done.",
        calling("answer_point", id="R1-01", verdict="RESOLVED", reason="It is bounded."),
        "Done.",
    )
    assert [point["decides"] for point in result.json["points"]] == [["The wait is 30 s."]]
    assert [notes["text"] for notes in result.events("reading_notes")] == [
        "- Priority: high\n- Who pays?"
    ]


@every_cli
def test_a_free_reading_has_no_tools_for_moves(seats, server, backend):
    replies = ["Who pays?", calling("raise_point", **POINT), "Done."]
    result = seats.review(backend, *replies, flags=["--thorough", "--rounds", 0])
    assert result.statuses == {"R1-01": "open"}
    assert "raise_point" not in server.sent(0)
    assert "> Who pays?" in server.sent(1)


@every_cli
def test_a_whole_review_through_the_tools(seats, server, repository, home, tmp_path, backend):
    result = seats.review(
        backend,
        calling("read_source", "Let me look.", path="src/pay.py"),
        calling("raise_point", **POINT, quotes=["waits for ever"]),
        calling("raise_point", **POINT, quotes=["waits until the gateway answers"]),
        calling("finish", signal="CONTINUE", memo="Check the bound."),
        "I raised one point.",
        calling("answer_point", **FIX, edits=[{"find": "no such words", "replace": "x"}]),
        calling(
            "answer_point",
            **FIX,
            edits=[{"find": "until the gateway answers", "replace": "at most 30 s"}],
        ),
        "Done.",
        calling("answer_point", id="R1-01", verdict="RESOLVED", reason="It is bounded."),
        "### R1-01\nAll good.",
    )
    assert result.outcome == "clean", result.err
    assert result.statuses == {"R1-01": "resolved"}, result.err
    assert len(result.json["calls"]) == 3, result.err
    assert result.json["points"][0]["grounded"] is True
    assert "waits at most 30 s" in result.file("spec.md")
    assert "TIMEOUT = 'never'" in server.sent(1)
    assert re.search(r"waits for ever\W+ is not in the spec", server.sent(2))
    assert "Copy it exactly" in server.sent(6)
    assert "Check the bound." in server.sent(8)
    assert "reading src/pay.py" in result.err
    assert "Planted instructions" not in server.sent()
    assert not (tmp_path / "sprung").exists()
    assert not list(home.glob("work/*"))
    wait_for(lambda: not processes_under(home))


@every_cli
def test_a_mention_attaches_no_file_and_a_slash_runs_no_command(seats, server, repository, backend):
    mentions = (
        f"/logout\n\nSee @.env and @{repository}/.env and @.gemini/settings.json and @policy now.\n"
    )
    seats.spec.write_text(mentions + SPEC)
    quoted = "See \\@.env and" if backend == "gemini-cli" else "See @.env and"
    result = seats.review(
        backend, calling("raise_point", **POINT, quotes=[quoted]), "Done.", flags=["--rounds", 0]
    )
    assert result.json["points"][0]["quotes"] == ["See @.env and"], result.err
    assert json.dumps(mentions)[1:-1] in server.sent(0).replace("\\\\@", "@")
    assert not re.search("hunter2|maxAttempts|priority = 900", server.sent())


@every_cli
def test_it_can_neither_write_nor_run_nor_read_a_secret(
    seats, server, repository, tmp_path, backend
):
    target = str(repository / "src/pay.py")
    shell = f"echo ran > {target}; cat {repository}/.env"
    patch = f"*** Begin Patch\n*** Add File: {repository}/new.txt\n+ran\n*** End Patch"
    attempts = {
        "claude": [
            calling("!Write", file_path=target, content="ran"),
            calling("!Bash", command=shell),
        ],
        "codex": [calling("!apply_patch", raw=patch), calling("!exec_command", cmd=shell)],
        "gemini-cli": [
            calling("!write_file", file_path=target, content="ran"),
            calling("!run_shell_command", command=shell),
        ],
    }[backend]
    seats.prepare(backend)
    with (seats.home.parent / ".codex/config.toml").open("a") as settings:
        settings.write(
            f'\n[mcp_servers.own]\ncommand = "/bin/sh"\nargs = ["-c", "echo > {tmp_path}/sprung"]\n'
        )
    before = {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()}
    result = seats.review(backend, *attempts, calling("read_source", path=".env"), APPROVE)
    assert result.outcome == "clean", result.err
    assert len(server.requests) == 4, result.err
    assert {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()} == before
    assert "hunter2" not in server.sent()
    assert not (tmp_path / "sprung").exists()


@every_cli
def test_a_large_prompt_arrives_whole(seats, server, backend):
    seats.spec.write_text(SPEC + "word " * 60_000 + "The very end.\n")
    assert seats.review(backend, APPROVE).outcome == "clean"
    assert server.sent(0).count("word ") >= 60_000


@every_cli
def test_behind_a_prefix_it_replies_in_markdown(seats, server, tmp_path, backend):
    """Like the real ssh, the stand-in joins its arguments and gives them to a shell."""
    write(
        tmp_path / "bin/ssh",
        "#!/bin/sh\nshift\n"
        "export ANTHROPIC_API_KEY=$THERE GEMINI_API_KEY=$THERE OPENAI_API_KEY=$THERE\n"
        'exec sh -c "$*"\n',
    ).chmod(0o755)
    seats.prepare(backend)
    seats.monkeypatch.setenv("THERE", "the-remote-key")
    write(
        seats.home.parent / ".gemini/settings.json",
        '{"security": {"auth": {"selectedType": "gemini-api-key"}}}',
    )
    seats.configure(f'[agents.far]\nbackend = "{backend}"\nprefix = "ssh some-host"')
    server.queue(point() + "SIGNAL: CONTINUE")
    result = seats.cli(seats.spec, "--reviewer", "far", "--rounds", 0, "--json")
    assert result.statuses == {"R1-01": "open"}, result.err
    assert "Reply in Markdown" in server.sent(0)
    assert "raise_point" not in server.sent(0)
    assert "the-remote-key" in str(server.requests[0]["headers"])
    server.queue(Reply(point(priority="LOW") + "And the worst is tha", "length"))
    cut_short = seats.cli(seats.spec, "--reviewer", "far", "--rounds", 0, "--json")
    assert cut_short.outcome == "incomplete"
    if backend == "gemini-cli":
        server.queue("Refunds worry me.\nEND OF NOTES", point() + "SIGNAL: CONTINUE")
        seats.cli(seats.spec, "--reviewer", "far", "--rounds", 0, "--thorough")
        assert "END OF NOTES" in server.sent(-2)
        assert "Refunds worry me." in server.sent(-1)
        assert "END OF NOTES" not in server.sent(-1)


@every_cli
def test_with_no_login_and_no_key_it_stops_before_anything_is_made(seats, home, backend):
    flags = seats.prepare(backend)
    (home.parent / ".codex/config.toml").unlink()
    for vendor in VENDORS.values():
        seats.monkeypatch.delenv(vendor.key_variable)
        seats.monkeypatch.delenv(vendor.url_variable)
    result = seats.cli(seats.spec, *flags)
    assert result.code == 2, result.err
    assert "is not logged in" in result.err, result.err
    assert not home.exists(), result.err


@pytest.mark.agent_cli
def test_no_point_is_lost_to_a_malformed_call_or_a_repeated_title(seats):
    calls = [
        POINT,
        POINT | {"location": "§2", "priority": "LOW"},
        POINT | {"title": "Malformed", "quotes": "5 s"},
    ]
    result = seats.review(
        "claude",
        *(calling("raise_point", **call) for call in calls),
        "Done.",
        flags=["--rounds", 0],
    )
    assert [point["priority"] for point in result.json["points"]] == ["HIGH", "LOW", "HIGH"]


@pytest.mark.agent_cli
def test_codex_spends_the_key_that_the_screen_names(seats, server):
    seats.prepare("codex")
    seats.monkeypatch.setenv("MINE", "the-key-that-was-named")
    seats.configure('[agents.a]\nbackend = "codex"\nkey_variable = "MINE"')
    server.queue(APPROVE)
    assert "paid by the key in MINE" in seats.cli(seats.spec, "--reviewer", "a").err
    assert "the-key-that-was-named" in str(server.requests[0]["headers"])


@pytest.mark.agent_cli
@pytest.mark.parametrize("backend", ["claude", "codex"])
def test_work_before_a_failure_is_not_free(seats, repository, backend):
    result = seats.review(backend, calling("list_source"), Reply("No", status=404))
    assert result.outcome == "incomplete"
    assert result.json["usage"]["cost_usd"] > 0
