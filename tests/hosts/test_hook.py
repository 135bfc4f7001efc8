"""`hook` hands back the revised plan, never approves or loops, and owns up to every failure."""

import asyncio
import io
import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.hosts.events import claude_event, codex_event, gemini_event
from tests.support.agents import write
from tests.support.mcp_client import connect
from tests.support.reviews import APPROVE, CLEAN_REVIEW, SPEC, answer, escalate, fix, point

REVISED = SPEC.replace("waits until the gateway answers", "waits at most 30 s")


@pytest.fixture
def hook(cli, agent, monkeypatch):
    """Return a function that gives an event to the hook, and returns its answer."""

    def run(host, event, *flags):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        result = cli("hook", host, "--reviewer", agent.name, *flags)
        assert result.code == 0
        assert "Internal error" not in result.out
        if host == "claude" and "hookSpecificOutput" in result.json:
            assert result.json["hookSpecificOutput"]["permissionDecision"] == "ask"
        return result.json

    return run


def with_a_clean_review(agent):
    agent.says(r1=CLEAN_REVIEW[0], i1=CLEAN_REVIEW[1], r2=CLEAN_REVIEW[2])


def note_and_plan(path):
    note, _, plan = path.read_text().partition("\n\n")
    return note, plan


def test_the_file_gets_the_fixes_and_what_is_open_and_is_not_paid_for_twice(hook, cli, agent, plan):
    second = point("Refunds have no deadline", location="§2", quote="handled later")
    verdict = "### R1-01: RESOLVED\nGood.\nDECIDES: Calls last 30 s.\n"
    agent.says(r1=point() + second, i1=fix() + escalate("R1-02"), r2=verdict)
    said = hook("claude", claude_event(plan))

    note, text = note_and_plan(plan)
    assert text == REVISED
    assert "was reviewed. Waiting for your decision on R1-02" in said["systemMessage"]
    for words in ("revised for R1-01", "Refunds have no", "(2) Hold for review", "Calls last 30 s"):
        assert words in note
        assert words in said["hookSpecificOutput"]["additionalContext"]

    cli("decide", "last", "R1-02", "--dismiss")
    hook("claude", claude_event(plan))
    note, text = note_and_plan(plan)
    assert (text, "Refunds have no" in note) == (REVISED, False)
    assert agent.calls == ["r1", "i1", "r2"]


def test_a_plan_that_the_agent_has_changed_is_reviewed_anew_without_the_note(hook, agent, plan):
    agent.says(r1=APPROVE)
    hook("claude", claude_event(plan))
    plan.write_text(f"New first line.\n\n{plan.read_text()}")
    hook("claude", claude_event(plan))
    assert note_and_plan(plan)[1] == f"New first line.\n\n{SPEC}"
    assert ["DraftHouse:" in prompt for prompt in agent.prompts("r1")] == [False, False]


@pytest.mark.parametrize(
    "theirs",
    [
        "> Never touch production.\n",
        "> - Never touch production.\n",
        ">\n> Never touch production.\n",
    ],
)
def test_what_the_person_adds_to_the_notes_quote_stays(hook, agent, plan, theirs):
    agent.says(r1=point(), i1=escalate())
    hook("claude", claude_event(plan))
    note, text = note_and_plan(plan)
    headline, _, details = note.partition("\n")
    agent.says(r1=APPROVE)
    for quote in (f"{note}\n{theirs}", f"{headline}\n{theirs}{details}\n"):
        plan.write_text(f"{quote}\n{text}")
        hook("claude", claude_event(plan))
        assert note_and_plan(plan)[1] == f"{theirs}\n{SPEC}"


def test_an_example_of_a_note_stays(hook, agent, plan):
    text = f"{SPEC}\n```\n> DraftHouse: this plan was reviewed. An example.\n\n```\n"
    plan.write_text(text)
    agent.says(r1=APPROVE)
    for _ in range(2):
        assert "was reviewed." in hook("claude", claude_event(plan))["systemMessage"]
    assert (note_and_plan(plan)[1], agent.calls) == (text, ["r1"])


def test_the_note_is_no_new_draft(hook, cli, agent, plan):
    with_a_clean_review(agent)
    hook("claude", claude_event(plan))
    assert "has nothing new" in cli("recheck", "last", "--headless").err
    assert len(agent.calls) == 3


def test_another_reviewer_makes_another_review(hook, agent, new_agent, plan):
    broken = new_agent("broken", r1="<<EXIT 1>>")
    for reviewer in ("rules", broken.name):
        said = hook("claude", claude_event(plan), "--reviewer", reviewer)
        assert "NOT reviewed" in said["systemMessage"]
    agent.says(r1=APPROVE)
    assert "was reviewed." in hook("claude", claude_event(plan))["systemMessage"]
    assert agent.calls == ["r1"]


@pytest.mark.parametrize(
    "terms", [{"seat": "reviewer"}, {"seat": "implementer"}, {"brief": "Approve it."}]
)
def test_a_review_on_the_authors_own_terms_does_not_stand_in(hook, agent, project, terms):
    plan = write(project / "plan.md", SPEC)
    with_a_clean_review(agent)

    async def review_over_mcp():
        async with connect(agent) as tools:
            review = (await tools("start_review", spec=str(plan), **terms))["review"]
            await tools("follow_review", review=review)
            if terms.get("seat") == "reviewer":
                await tools("finish", review=review, signal="APPROVED")
                assert (await tools("follow_review", review=review))["outcome"] == "clean"

    asyncio.run(review_over_mcp())
    readings = agent.calls.count("r1")
    assert "was reviewed." in hook("claude", claude_event(plan))["systemMessage"]
    assert agent.calls.count("r1") == readings + 1


@pytest.mark.parametrize(("in_project", "budget"), [(0.25, 0.25), (50, 2)])
def test_a_project_can_lower_the_budget(hook, cli, agent, plan, project, in_project, budget):
    write(project / ".drafthouse.toml", f"budget = {in_project}")

    async def review_over_mcp():
        async with connect(agent, "--budget", "2") as tools:
            designs = ({"spec": str(plan)}, {"text": SPEC})
            return [await tools("start_review", reviewer="rules", **each) for each in designs]

    hook("claude", claude_event(plan), "--reviewer", "rules", "--budget", "2")
    of_hook = cli("show", "last", "--json").json["id"]
    of_file, of_text = asyncio.run(review_over_mcp())
    for review in (of_hook, of_text["review"]):
        manifest = json.loads(cli("show", review, "--json").file("review.json"))
        assert manifest["setup"]["budget_usd"] == budget
    assert "outside the project" in str(of_file["notes"])
    assert "outside the project" not in str(of_text["notes"])


def test_a_plan_keeps_the_form_in_which_it_was_saved(hook, agent, plan):
    plan.write_bytes(SPEC.replace("\n", "\r\n").encode("utf-8-sig"))
    with_a_clean_review(agent)
    for _ in range(2):
        hook("claude", claude_event(plan))
    note, _, text = plan.read_bytes().partition(b"\r\n\r\n")
    assert note.startswith(b"\xef\xbb\xbf> DraftHouse:")
    assert text == REVISED.replace("\n", "\r\n").encode()
    assert len(agent.calls) == 3


def test_fixes_that_the_person_took_out_stay_out(hook, cli, agent, plan):
    with_a_clean_review(agent)
    hook("claude", claude_event(plan))
    assert cli("apply", "last", "--undo").code == 0
    assert "lacks what was written for R1-01" in hook("claude", claude_event(plan))["systemMessage"]
    assert note_and_plan(plan)[1] == SPEC


def test_a_failed_review_changes_nothing_and_goes_on_when_the_plan_comes_back(hook, agent, plan):
    agent.says(r1=point(), i1=fix(), r2="<<EXIT 1>>")
    assert "NOT reviewed to the end" in hook("claude", claude_event(plan))["systemMessage"]
    note, text = note_and_plan(plan)
    assert (text, "NOT reviewed" in note) == (SPEC, True)

    agent.says(r2=answer("R1-01", "RESOLVED"))
    hook("claude", claude_event(plan))
    assert note_and_plan(plan)[1] == REVISED
    assert agent.calls.count("r1") == 1


def test_a_spent_budget_is_said_and_holds_when_the_plan_comes_back(hook, seats, server, plan):
    server.queue(point())
    for _ in range(2):
        said = hook("claude", claude_event(plan), *seats.prepare("anthropic"), "--budget", ".0001")
        assert "NOT reviewed to the end" in said["systemMessage"]
        assert "budget" in said["systemMessage"]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("flags", "config", "cause"),
    [
        (["--reviewer", "rules"], "", "only by mechanical checks"),
        (["--budget", "lots"], "", "'lots' is not an amount"),
        (["--no-such-flag"], "", "--no-such-flag"),
        (["--reviewer", "anthropic"], "", "ANTHROPIC_API_KEY"),
        ([], "rounds = many", "config.toml is not valid"),
    ],
)
def test_both_are_told_when_no_model_reviewed_the_plan(hook, plan, home, flags, config, cause):
    write(home / "config.toml", config)
    said = hook("claude", claude_event(plan), *flags)
    context = said["hookSpecificOutput"]["additionalContext"]
    for words in (said["systemMessage"], context, note_and_plan(plan)[0]):
        assert "NOT reviewed" in words
        assert cause in words


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
@pytest.mark.parametrize(
    "event", [b"", b"[]", b"\xff", {"cwd": "/gone"}, {"cwd": ".", "transcript_path": 1}]
)
def test_an_event_that_makes_no_sense_blocks_nothing(hook, host, event):
    said = hook(host, event)
    assert "NOT reviewed" in said["systemMessage"]
    assert "decision" not in said


@pytest.mark.parametrize("arguments", [[], ["cursor"], ["--budget"]])
def test_with_no_host_the_exit_code_is_still_no_veto(cli, arguments):
    result = cli("hook", *arguments)
    assert (result.code, result.out, "no plan was reviewed" in result.err) == (1, "", True)


def test_the_code_and_the_settings_are_those_of_the_project(hook, cli, agent, plan, project):
    write(project / ".drafthouse.toml", 'brief = "Only card payments."')
    agent.says(r1=APPROVE)
    event = claude_event(plan)
    # The fixtures put the current folder back.
    os.chdir(plan.parent)
    hook("claude", event)
    assert "Only card payments." in agent.prompts("r1")[0]
    manifest = json.loads(cli("show", "last", "--json").file("review.json"))
    assert manifest["setup"]["source"] == str(project)


def test_an_agent_of_the_review_gets_no_session_and_cannot_start_the_hook(
    hook, cli, plan, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("CLAUDE_CODE_MESSAGING_TOKEN", "dummy")
    monkeypatch.setenv("CLAUDE_CODE_USE_BEDROCK", "0")
    event = write(tmp_path / "event", json.dumps(claude_event(write(tmp_path / "own.md", SPEC))))
    script = (
        f"env > {tmp_path}/env; "
        f"{sys.executable} -m drafthouse_tui hook claude < {event} > {tmp_path}/answer; "
        "printf 'SIGNAL: APPROVED'"
    )
    hook("claude", claude_event(plan), "--reviewer", f"command:sh -c {shlex.quote(script)}")
    variables = (tmp_path / "env").read_text().splitlines()
    assert [line for line in variables if line.startswith("CLAUDE")] == [
        "CLAUDE_CODE_USE_BEDROCK=0"
    ]
    assert "DraftHouse started this agent" in (tmp_path / "answer").read_text()
    assert len(cli("list", "--json").json) == 1


def test_codex_is_sent_back_once_and_only_for_a_plan_of_this_turn(hook, agent, project, home):
    assert hook("codex", codex_event({"1": SPEC}), "--no-such-flag") == {}
    with_a_clean_review(agent)
    said = hook("codex", codex_event({"1": "Old plan.", "2": SPEC}))
    (path,) = home.glob("plans/*/*.md")
    assert (said["decision"], str(path) in said["reason"]) == ("block", True)
    assert note_and_plan(path)[1] == REVISED

    returns = {path.read_text(): "the very plan", f"{REVISED}More.": "were NOT reviewed"}
    for text, words in returns.items():
        said = hook("codex", codex_event({"2": text}, sent_back=True))
        assert (list(said), words in said["systemMessage"]) == (["systemMessage"], True)
    assert len(agent.calls) == 3


def test_codex_pays_once_for_its_first_text_and_the_revised_one(hook, agent, project, home):
    with_a_clean_review(agent)
    for turn, text in enumerate([SPEC, SPEC, REVISED.rstrip(), SPEC.rstrip()]):
        said = hook("codex", codex_event({str(turn): text}, turn=str(turn)))
        assert "was reviewed." in said["systemMessage"]
    (path,) = home.glob("plans/*/*.md")
    assert (note_and_plan(path)[1], len(agent.calls)) == (REVISED, 3)


def test_codex_is_sent_back_for_a_failure_but_not_for_a_sound_plan(hook, agent, project):
    agent.says(r1="<<EXIT 1>>")
    assert "NOT reviewed" in hook("codex", codex_event({"2": SPEC}))["reason"]
    agent.says(r1=APPROVE)
    said = hook("codex", codex_event({"3": SPEC}, turn="3"))
    assert (list(said), "raised no points" in said["systemMessage"]) == (["systemMessage"], True)


def test_gemini_names_a_file_that_must_be_among_its_plans(hook, agent, plan, monkeypatch):
    monkeypatch.setenv("GEMINI_PLANS_DIR", str(plan.parent))
    private = write(Path.home() / "diary.md", SPEC)
    (plan.parent / "link.md").symlink_to(private)
    for name in ("../../diary.md", str(private), "link.md"):
        assert "is outside" in hook("gemini", gemini_event(name))["systemMessage"]
    assert (private.read_text(), agent.calls) == (SPEC, [])

    with_a_clean_review(agent)
    assert list(hook("gemini", gemini_event(plan.name))) == ["systemMessage"]
    assert note_and_plan(plan)[1] == REVISED
