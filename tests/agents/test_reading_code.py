"""Checks that an agent behind an API reads the code only when allowed to, and within bounds."""

import json

import pytest

from drafthouse_tui.agents import tool_loop
from drafthouse_tui.agents.tools.sizes import LONGEST_PAGE
from tests.support.agents import APIS, KEY, failure, write
from tests.support.model_server import Reply, calling
from tests.support.model_server.wire_formats import offered_tools
from tests.support.reviews import APPROVE, CLEAN_REVIEW, SPEC, fix, git, point

every_api = pytest.mark.parametrize("backend", APIS)
CODE = "TIMEOUT = 'never'"
READ = calling("read_source", "Let me look.", path="src/pay.py")
SOURCE_TOOLS = ["list_source", "read_source", "search_source"]
JSON_POINT = json.dumps(
    {
        "points": [{"title": "It hangs", "location": "§1", "body": "Ow.", "priority": "HIGH"}],
        "signal": "CONTINUE",
    }
)


@pytest.fixture
def code(tmp_path, seats):
    """Put the spec in a repository that has code and secrets, and return its folder."""
    root = tmp_path / "project"
    files = {
        "design.md": SPEC,
        "src/pay.py": f"{CODE}\nFALLBACK = '{KEY}'\n",
        "src/big.py": f"{'x' * 400}\n" * 400,
        ".env": "HIDDEN=hunter2\n",
    }
    for name, text in files.items():
        write(root / name, text)
    git(root, "init", "--quiet")
    seats.spec = root / "design.md"
    return root


def one_turn(code):
    return ["--source", code, "--rounds", 0]


def tools_in(request):
    return sorted(offered_tools(request["body"]))


@every_api
def test_it_reads_the_code_and_its_point_counts(seats, server, code, backend):
    two_calls = (("search_source", {"text": "timeout"}), ("list_source", {"pattern": None}))
    thinking = Reply(calls=two_calls, thought="Where is it set?")
    result = seats.review(backend, thinking, READ, point(), flags=one_turn(code))
    assert result.statuses == {"R1-01": "open"}, result.err
    assert tools_in(server.requests[0]) == SOURCE_TOOLS
    assert "src/pay.py:1: TIMEOUT" in server.sent(1)
    assert "src/big.py" in server.sent(1)
    assert "Where is it set?" in server.sent(2), "its thinking must go back with its calls"
    assert f"1\\t{CODE}" in server.sent(2)
    assert KEY not in server.sent()
    assert "reading src/pay.py" in result.err
    assert f"may read the code in {code}." in result.err
    (call,) = result.events("call_ended")
    assert call["usage"]["input_tokens"] == 300
    assert call["usage"]["output_tokens"] == 21
    assert call["usage"]["context_tokens"] == 100


@every_api
def test_unasked_it_is_sent_no_code_even_if_config_files_name_a_source(
    seats, server, code, backend
):
    seats.configure(f'source = "{code}"')
    write(code / ".drafthouse.toml", 'source = "src"\n[agents.x]\nsource = true')
    result = seats.review(backend, APPROVE)
    assert result.outcome == "clean"
    assert "read_source" not in server.sent()
    assert "may read the code" not in result.err


@pytest.mark.parametrize(
    ("setting", "flags", "files"),
    [
        ("true", [], "design.md"),
        ('"../../project/src"', [], "big.py\\npay.py"),
        ('"../../project/src"', ["--source", "project"], "design.md"),
        ("true", ["--source", "none"], None),
        ('"../../project/src"', ["--source", "none"], None),
        ("false", ["--source", "project"], None),
    ],
)
def test_an_agents_own_table_gives_or_withholds_the_code(
    seats, server, code, setting, flags, files
):
    seats.configure(f'[agents.mine]\nbackend = "openai"\nsource = {setting}')
    server.queue(*([calling("list_source"), APPROVE] if files else [APPROVE]))
    result = seats.cli(seats.spec, "--reviewer", "mine", "--json", *flags)
    assert result.outcome == "clean", result.err
    assert ("may read the code" in result.err) == bool(files)
    assert ("will not be given the code" in result.err) == (setting == "false")
    assert tools_in(server.requests[0]) == (SOURCE_TOOLS if files else [])
    assert files is None or files in server.sent(1)


def test_one_agents_leave_to_read_is_not_anothers(seats, server, code):
    seats.configure('[agents.mine]\nbackend = "openai"\nsource = true')
    server.queue(*CLEAN_REVIEW)
    result = seats.cli(seats.spec, "--reviewer", "mine", "--implementer", "anthropic", "--json")
    assert result.outcome == "clean"
    assert ["read_source" in server.sent(at) for at in range(3)] == [True, False, True]


@pytest.mark.parametrize("setting", ['"nowhere"', "3"])
def test_a_source_that_is_no_folder_is_refused(seats, setting):
    seats.configure(f'[agents.mine]\nbackend = "openai"\nsource = {setting}')
    result = seats.cli(seats.spec, "--reviewer", "mine")
    assert result.code == 2
    assert "folder" in result.err


@every_api
def test_bad_calls_are_answered_and_nothing_is_written_or_revealed(seats, server, code, backend):
    calls = [
        ("read_source", {"path": ".env"}),
        ("read_source", {"path": "../design.md"}),
        ("!write_file", {"path": "src/pay.py", "text": "ran"}),
        ("raise_point", {"title": "No such tool here"}),
        ("read_source", {"raw": '{"path": "src/'}),
    ]
    result = seats.review(backend, Reply(calls=calls), APPROVE, flags=one_turn(code))
    assert result.outcome == "clean", result.err
    assert server.sent(1).count("Error: ") == len(calls)
    assert "hunter2" not in server.sent()
    assert CODE in (code / "src/pay.py").read_text()


@every_api
def test_a_call_of_a_tool_that_was_never_offered_is_no_whole_reply(seats, backend):
    reply = calling("read_source", APPROVE, path="x")
    result = seats.review(backend, reply, flags=["--reply-format", "markdown"])
    assert failure(result) == "cut_off"


@every_api
@pytest.mark.parametrize("obeys", [True, False])
def test_the_steps_are_bounded(seats, server, code, monkeypatch, backend, obeys):
    monkeypatch.setattr(tool_loop, "MOST_STEPS", 3)

    def read_or_reply():
        return Reply(point()) if obeys and "Write your reply now" in server.sent(-1) else READ

    flags = [*one_turn(code), "--reply-format", "markdown"]
    result = seats.review(backend, read_or_reply, flags=flags)
    assert result.err.count("reading src/pay.py") == 3
    if obeys:
        assert result.statuses == {"R1-01": "open"}
        assert len(server.requests) == 4
    else:
        assert failure(result) == "cut_off"
        assert len(server.requests) == 5
        last = server.requests[-1]["body"]
        assert "tools" not in last or "none" in json.dumps(last["tool_choice"])
        assert result.json["usage"]["input_tokens"] == 500


def test_what_is_read_is_bounded_by_the_context(seats, server, code):
    seats.configure('[prices."some-model"]\ninput = 1\noutput = 1\ncontext_window = 8000')
    many = Reply(calls=[("read_source", {"path": "src/big.py"})] * 14)
    assert seats.review("compat", many, APPROVE, flags=one_turn(code)).outcome == "clean"
    assert len(server.sent(1)) < 8000 * 4
    assert "The rest is left out" in server.sent(1)
    assert "Write your reply now" in server.sent(1)
    assert server.sent(1).count("Not run") == 2


def a_cent_a_request(seats):
    seats.configure('[prices."m"]\ninput = 100\noutput = 0')


@every_api
def test_the_budget_stops_the_loop_and_what_was_spent_is_on_record(seats, server, code, backend):
    a_cent_a_request(seats)
    flags = [*one_turn(code), "--budget", 0.015, "--reply-format", "markdown"]
    result = seats.review(backend, READ, flags=flags, model="m")
    assert failure(result) == "quota"
    assert len(server.requests) == 2
    assert result.json["usage"]["cost_usd"] == pytest.approx(0.02)
    assert "higher --budget" in result.json["reason"]


def test_near_the_budget_the_model_is_told_to_reply(seats, server, code):
    a_cent_a_request(seats)

    def read_or_reply():
        return Reply(point()) if "Write your reply now" in server.sent(-1) else READ

    flags = [*one_turn(code), "--budget", 0.055]
    result = seats.review("anthropic", read_or_reply, flags=flags, model="m")
    assert result.statuses == {"R1-01": "open"}
    assert result.json["usage"]["cost_usd"] == pytest.approx(0.04)


def test_a_panel_spends_one_budget(seats, server, code):
    a_cent_a_request(seats)
    lenses = ["--lens", "security", "--lens", "simplicity", "--lens", "coherence"]
    flags = [*one_turn(code), *lenses, "--pattern", "panel", "--budget", 0.025]
    result = seats.review("anthropic", READ, flags=flags, model="m")
    assert result.outcome == "incomplete"
    assert len(server.requests) <= 5


def test_a_server_that_does_not_count_cannot_read_under_a_budget(seats, server, code):
    a_cent_a_request(seats)
    uncounted = Reply(calls=READ.calls, counted=False)
    result = seats.review("compat", uncounted, flags=[*one_turn(code), "--budget", 9], model="m")
    assert failure(result) == "quota"
    assert len(server.requests) == 1


def test_steps_that_were_never_counted_do_not_cost_nothing(seats, code):
    completed = {"type": "response.completed", "response": {"status": "completed"}}
    uncounted = Reply(frames=({"type": "response.output_text.delta", "delta": APPROVE}, completed))
    result = seats.review("openai", uncounted, flags=one_turn(code))
    assert result.outcome == "clean"
    assert result.json["usage"]["cost_usd"] is None


@every_api
def test_a_retry_repeats_one_request_and_keeps_earlier_points(seats, server, code, backend):
    early = calling("read_source", point("Early"), path="src/pay.py")
    replies = [early, Reply(point("Stale"), "cut"), point("Late")]
    result = seats.review(backend, *replies, flags=[*one_turn(code), "--reply-format", "markdown"])
    assert [each["title"] for each in result.json["points"]] == ["Early", "Late"]
    assert server.sent(1) == server.sent(2)
    assert result.err.count("reading src/pay.py") == 1


@every_api
def test_talk_before_a_call_does_not_spoil_a_json_reply(seats, server, code, backend):
    flags = [*one_turn(code), "--reply-format", "json"]
    result = seats.review(backend, READ, JSON_POINT, flags=flags)
    assert result.statuses == {"R1-01": "open"}, result.err
    assert len(server.requests) == 2
    assert CODE in server.sent(1)
    assert "!" not in result.err


def test_a_repair_has_the_schema_that_the_tools_displaced(seats, server, code):
    result = seats.review("ollama", READ, '{"points": [', JSON_POINT, flags=one_turn(code))
    assert result.statuses == {"R1-01": "open"}, result.err
    assert ["format" in request["body"] for request in server.requests] == [False, False, True]


def test_reasoning_in_any_step_is_not_read_as_moves(seats, code):
    first = calling("list_source", f"{point('Draft')}</think>\n{point('Early')}")
    last = f"{point('Withdrawn')}</think>\n{point('Late')}"
    flags = [*one_turn(code), "--reply-format", "markdown"]
    result = seats.review("compat", first, last, flags=flags)
    assert [each["title"] for each in result.json["points"]] == ["Early", "Late"]


def test_a_model_that_takes_no_tools_is_told_the_way_out(seats, server, code):
    server.refusals["read_source"] = Reply("tiny does not support tools", status=400)
    result = seats.review("ollama", APPROVE, flags=one_turn(code))
    assert "--source none" in result.json["reason"]
    assert seats.cli("resume", "last", "--source", "none", "--json").outcome == "clean"


def test_each_anthropic_step_reads_the_cache_of_the_one_before(seats, server, code):
    seats.review("anthropic", READ, READ, APPROVE, flags=one_turn(code))
    marked = [
        [
            at
            for at, message in enumerate(request["body"]["messages"])
            if "ttl" in message["content"][-1].get("cache_control", "")
        ]
        for request in server.requests
    ]
    assert marked == [[0], [0, 2], [2, 4]]


def test_geminis_tools_go_into_the_cache_that_both_roles_use(seats, server, code):
    seats.spec.write_text(SPEC + "word " * 5000)
    replies = [READ, CLEAN_REVIEW[0], READ, *CLEAN_REVIEW[1:]]
    result = seats.review("gemini", *replies, flags=["--source", code, "--rounds", 1])
    assert result.outcome == "clean", result.err
    (cache,) = server.caches_ever.values()
    assert sorted(offered_tools(cache)) == SOURCE_TOOLS
    is_cached = ["cachedContent" in request["body"] for request in server.requests]
    assert is_cached == [True, True, True, True, False]


@pytest.mark.parametrize("later_config", ["source = false", "", None])
@pytest.mark.parametrize("flags", [[], ["--reply-format", "markdown"]])
def test_leave_that_is_taken_back_is_gone_on_resume(seats, server, code, flags, later_config):
    table = '[agents.mine]\nbackend = "openai"\n'
    seats.configure(f"{table}source = true")
    server.queue(Reply("No", status=401), APPROVE)
    seats.cli(seats.spec, "--reviewer", "mine", *flags)
    seats.configure("" if later_config is None else table + later_config)
    assert seats.cli("resume", "last", "--json").outcome == "clean"
    assert [tools_in(request) for request in server.requests] == [SOURCE_TOOLS, []]


@pytest.mark.parametrize(("form", "reply"), [("markdown", point()), ("json", JSON_POINT)])
def test_a_point_that_is_written_again_after_reading_is_raised_once(seats, code, form, reply):
    flags = [*one_turn(code), "--reply-format", form]
    result = seats.review("openai", calling("list_source", reply), reply, flags=flags)
    assert result.statuses == {"R1-01": "open"}


def test_a_fix_that_is_written_again_after_reading_replaces_its_draft(seats, server, code):
    draft = calling("list_source", fix(replace="at most 99 s"))
    replies = [CLEAN_REVIEW[0], draft, *CLEAN_REVIEW[1:]]
    result = seats.review("openai", *replies, flags=["--source", code])
    assert result.outcome == "clean"
    assert len(server.requests) == 4
    assert "at most 30 s" in result.file("spec.md")


def test_a_tool_call_in_mid_thought_does_not_make_the_thought_a_move(seats, code):
    flags = [*one_turn(code), "--reply-format", "markdown"]
    replies = [calling("list_source", point("Draft")), f"No.\n</think>\n{point('Real')}"]
    result = seats.review("compat", *replies, flags=flags)
    assert [each["title"] for each in result.json["points"]] == ["Real"]


def test_a_cut_request_is_estimated_with_all_that_had_been_read(seats, server, code):
    big = calling("read_source", path="src/big.py")
    result = seats.review("openai", big, Reply(point(), "cut"), flags=one_turn(code))
    assert len(server.requests) == 4
    tokens_in_a_page = LONGEST_PAGE // 4
    assert result.json["usage"]["input_tokens"] > 3 * tokens_in_a_page
