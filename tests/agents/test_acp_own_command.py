"""Checks real OpenCode and real Gemini CLI as the person's own `acp` command."""

import json

import pytest

from tests.support.acp_agents import POINT
from tests.support.agents import failure, write
from tests.support.model_server import Reply, calling
from tests.support.reviews import point, processes_under, wait_for

pytestmark = pytest.mark.agent_cli

GEMINI = "acp:gemini --acp --model gemini-3.8-flash"
OPENCODE = "acp:opencode acp"


def review(seats, name, *replies):
    seats.server.queue(*replies)
    return seats.cli(seats.spec, "--reviewer", name, "--rounds", 0, "--json")


def set_up_opencode(seats, **settings):
    seats.prepare("opencode")
    # Its request for a title would take one of the server's replies.
    untitled = {"title": {"disable": True}}
    seats.configure_opencode(model="loopback/some-model", agent=untitled, **settings)


def set_up_gemini(seats):
    seats.prepare("gemini-cli")
    settings = {
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    write(seats.home.parent / ".gemini/settings.json", json.dumps(settings))


def test_opencode_set_to_ask_is_refused_a_write_and_allowed_our_tools(seats, tmp_path, home):
    set_up_opencode(seats, permission={"*": "ask"})
    result = review(
        seats,
        OPENCODE,
        calling("!write", filePath=str(tmp_path / "written"), content="ran"),
        calling("raise_point", **POINT),
        calling("finish", signal="CONTINUE"),
        "Done.",
    )
    assert result.statuses == {"R1-01": "open"}, result.err
    assert not (tmp_path / "written").exists()
    assert "reminding it to finish" in result.err
    assert result.json["usage"]["cost_usd"] == pytest.approx(4 * 0.000225)
    wait_for(lambda: not processes_under(home))


def test_opencode_as_it_comes_is_not_confined_and_calls_a_cut_reply_finished(seats, tmp_path):
    set_up_opencode(seats)
    running = calling("!bash", command=f"printf ran > {tmp_path}/written", description="x")
    result = review(seats, OPENCODE, running, Reply(point(), "length"))
    assert (tmp_path / "written").read_text() == "ran"
    assert "not confined by DraftHouse" in result.err
    assert failure(result) == "cut_off"


def test_gemini_cli_is_refused_a_write_and_a_command_and_allowed_our_tools(seats, tmp_path, home):
    set_up_gemini(seats)
    secret = write(tmp_path / "secret.txt", "hunter2")
    seats.spec.write_text(f"/init\n\nSee @{secret} now.\n\n{seats.spec.read_text()}")
    result = review(
        seats,
        GEMINI,
        calling("!write_file", file_path="written", content="ran"),
        calling("!run_shell_command", command=f"echo ran > {tmp_path}/written"),
        calling("raise_point", **POINT),
        calling("finish", signal="CONTINUE"),
        "Done.",
    )
    assert result.statuses == {"R1-01": "open"}, result.err
    assert result.err.count("refused: ") == 2, result.err
    assert not (tmp_path / "written").exists()
    assert "hunter2" not in seats.server.sent()
    assert result.json["usage"]["input_tokens"] == 500
    wait_for(lambda: not processes_under(home))


def test_gemini_cli_at_its_output_limit_counts_for_nothing(seats):
    set_up_gemini(seats)
    result = review(seats, GEMINI, Reply(point(), "length"))
    assert failure(result) == "cut_off"
    assert "ended its turn without" in result.json["reason"]


def test_gemini_cli_with_no_login_says_so(seats, monkeypatch):
    seats.prepare("gemini-cli")
    monkeypatch.delenv("GEMINI_API_KEY")
    monkeypatch.delenv("GOOGLE_GEMINI_BASE_URL")
    assert failure(review(seats, GEMINI, point())) == "auth"
