"""The real app, driven by keys and clicks, with a real agent process behind it."""

import re

import pytest

from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.repository import Repository
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.dialogs.decision import DecisionDialog
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.render.stream import LiveReply
from tests.support.debates import (
    RESOLVE,
    filler_sections,
)
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, ROOT, SPEC, answer, escalate, fix, is_alive, point
from tests.support.screen import REFUNDS, both_sizes, new_record, on_screen


async def test_a_debate_streams_is_scrubbed_and_is_steered_by_one_key(spec, agent):
    agent.says(
        r1=point() + "### Nobody owns<<WAIT go>>" + REFUNDS.removeprefix("### Nobody owns"),
        i1=fix() + escalate("R1-02"),
        r2=RESOLVE,
        i2=fix("R1-02", "handled later", "held for review", "§2"),
        r3=answer("R1-02", "RESOLVED"),
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.sees("Nobody owns▍", s.panes.debate)
        assert "reviewer writing" in s.text()
        assert s.statuses == {}
        agent.release("go")
        await s.stopped()
        assert "1 needs you" in s.text()
        assert re.search(r"⚑ Refunds are handled later", s.text(s.panes.spec))
        assert s.words(s.panes.summary).index("R1-02") < s.words(s.panes.summary).index("✓ R1-01")

        await s.press("[", "[")
        assert "waits until the gateway answers" in s.words(s.panes.spec)
        assert "Implementer ─" not in s.words(s.panes.debate)
        assert "hang · open" in s.words(s.panes.summary)
        await s.press("]")
        assert "waits at most 30 s" in s.words(s.panes.spec)
        assert "hang · addressed" in s.words(s.panes.summary)

        await s.press("n", "e")
        dialog = s.words(s.app.screen.query_one("VirtualView"))
        for words in (
            "Refunds are handled later.",
            "It hurts customers.",
            "Which do you want?",
            "2 Hold for review",
        ):
            assert words in dialog
        await s.press("2")
        await s.sees("Refunds are held for review", s.panes.spec)
        await s.stopped()
        assert "> Hold for review" in agent.prompts("i2")[0]
        assert s.statuses == {"R1-01": "resolved", "R1-02": "resolved"}
        assert "clean" in s.text(s.screen.status)


@both_sizes
@pytest.mark.parametrize(
    ("keys", "decision", "text"),
    [
        (["9", "1"], "fix", "Refund at once"),
        (["r"], "fix", ""),
        (["i"], "dismiss", ""),
        (["f"], "defer", ""),
        (["w", "enter", *"if1[r", "enter"], "fix", "if1[r"),
        (["w", "x", "escape", "f"], "defer", ""),
    ],
)
async def test_each_key_of_the_decision_dialog(spec, agent, size, keys, decision, text):
    agent.says(r1=point(), i1=escalate(), i2=escalate())
    async with on_screen(new_record(spec, agent.name), size=size) as s:
        await s.stopped()
        await s.press("e")
        assert all(words in s.words() for words in ("Refund at once", "f defer"))
        await s.press(*keys)
        await s.until(lambda: s.review.state.points["R1-01"].ruling)
        ruling = s.review.state.points["R1-01"].ruling
        assert (ruling.decision, ruling.text) == (decision, text)


async def test_escalating_flags_the_live_point_even_from_the_past(spec, agent):
    agent.says(r1=point(priority="LOW"), i1=fix(), r2=answer("R1-01", "CONTESTED"))
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.stopped()
        await s.press("n")
        await s.sees("Nothing needs you")
        await s.press("[", "[", "j", "e")
        assert isinstance(s.app.screen, DecisionDialog)
        assert "waits at most 30 s" in s.words(s.app.screen.query_one("VirtualView"))
        await s.press("escape")
        assert (s.statuses, s.screen.scrubber.scrubbed_to) == ({"R1-01": "flagged"}, None)


async def test_only_a_ruling_reopens_a_finished_point(spec, agent):
    agent.says(r1=point(), i1=fix(), r2=RESOLVE, i2=escalate())
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.stopped()
        await s.press("j", "e", "escape")
        assert s.statuses == {"R1-01": "resolved"}
        await s.press("e", "r")
        await s.until(lambda: s.statuses == {"R1-01": "flagged"})


async def test_one_key_allows_another_round_at_the_cap(spec, agent):
    agent.says(r1=point(), i1=fix(), r2=RESOLVE)
    async with on_screen(new_record(spec, agent.name, rounds=0)) as s:
        await s.sees("one more round")
        await s.press("+")
        await s.until(lambda: s.statuses == {"R1-01": "resolved"})


async def test_the_point_being_read_stays_in_view_when_its_turn_settles(spec, agent):
    agent.says(
        r1="".join(point(f"Title {n}.") + "Long. " * 60 + "\n" for n in range(20)) + "<<WAIT go>>"
    )
    async with on_screen(new_record(spec, agent.name, rounds=0)) as s:
        await s.sees("Title 19.")
        await s.press("home", "pagedown")
        first = re.search(r"Title (\d+)", s.words(s.panes.debate))[1]
        agent.release("go")
        await s.stopped()
        assert re.search(r"Title (\d+)", s.words(s.panes.debate))[1] in (first, str(int(first) - 1))


async def test_a_passage_deep_in_a_wide_table_is_brought_into_view(spec, agent):
    rows = [
        [f"Column{n}" for n in range(14)],
        ["---"] * 14,
        *([f"row{r}cell{n}" for n in range(14)] for r in range(40)),
    ]
    spec.write_text("# Table\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    agent.says(r1=point(location="Table", quote="row30cell13"), i1=escalate())
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.stopped()
        await s.press("n")
        assert "Column13 row30cell13" in s.words(s.panes.spec)
        await s.press("e")
        dialog = s.words(s.app.screen.query_one("VirtualView"))
        assert all(words in dialog for words in ("Column13 row30cell13", "Which do you want?"))


async def test_the_review_runs_on_behind_a_scrubbed_screen(spec, agent):
    agent.says(r1=point(), i1="Thinking aloud<<WAIT go>>\n" + fix(), r2=RESOLVE)
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.sees("Thinking aloud")
        await s.press("[")
        assert s.screen.scrubber.scrubbed_to == 1
        assert "Thinking aloud" not in s.text()
        agent.release("go")
        await s.stopped()
        assert "waits until the gateway answers" in s.words(s.panes.spec)
        assert "R2 rev 1 closed" in s.text(s.screen.timeline)
        await s.press("l")
        assert "R1-01 resolved" in s.words(s.panes.debate)
        await s.pilot.click(s.screen.timeline, offset=(s.text(s.screen.timeline).index("start"), 0))
        await s.sees("viewing the start")
        await s.loaded()
        assert "R1-01" not in s.text()


async def test_pause_lets_the_turn_finish_and_step_takes_exactly_one(spec, agent):
    agent.says(r1="<<WAIT go>>" + point(), i1=fix(), r2=RESOLVE)
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.until(lambda: agent.calls)
        await s.press("space")
        await s.sees("then pausing")
        agent.release("go")
        await s.sees("paused, implementer next")
        await s.press("s")
        await s.sees("paused, reviewer next")
        assert agent.calls == ["r1", "i1"]
        await s.press("space")
        await s.stopped()
        assert s.statuses == {"R1-01": "resolved"}


@both_sizes
async def test_a_failed_turn_says_why_and_can_be_retried(spec, agent, size):
    agent.says(r1=[point() + "<<EXIT 7>>", APPROVE])
    async with on_screen(new_record(spec, agent.name), size=size) as s:
        await s.sees("Press r to retry")
        assert "exited with code 7" in s.words()
        assert "A payment can hang" not in s.words()
        await s.press("r")
        await s.stopped()
        assert "retry" not in s.text()
        assert "clean" in s.text(s.screen.status)


async def test_a_commit_that_cannot_be_written_says_why_and_can_be_retried(
    spec, agent, monkeypatch
):
    def refuse(*_):
        raise StorageError("No space left on [/device]")

    agent.says(r1=APPROVE)
    record = new_record(spec, agent.name)
    with monkeypatch.context() as patch:
        patch.setattr(Repository, "commit", refuse)
        async with on_screen(record) as s:
            await s.sees("No space left on [/device]")
            patch.undo()
            await s.press("r")
            await s.stopped()
            assert "clean" in s.text(s.screen.status)


async def test_an_opened_review_calls_nobody_until_a_ruling(spec, agent):
    agent.says(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"))
    async with on_screen(record := new_record(spec, agent.name)) as s:
        await s.sees("Press r to retry")
    agent.says(r2=RESOLVE)
    async with on_screen(Record.open(record.folder, write=True), Mode.IDLE) as s:
        await s.press("j", "k", "escape")
        assert agent.calls == ["r1", "i1", "r2"]
        await s.press("e", "i")
        await s.stopped()
        assert s.statuses == {"R1-01": "resolved", "R1-02": "dismissed"}


async def test_a_review_held_elsewhere_opens_read_only(spec, agent):
    agent.says(r1=point(), i1=escalate())
    async with on_screen(record := new_record(spec, agent.name)) as s:
        await s.stopped()
    async with on_screen(Record.open(record.folder, write=False), Mode.IDLE) as s:
        await s.press("e")
        await s.sees("Another process held")
        assert "read-only" in s.text(s.screen.status)


async def test_quitting_mid_turn_ends_the_agent_and_records_the_call(spec, agent):
    agent.says(r1="Half a reply<<WAIT never>>")
    async with on_screen(record := new_record(spec, agent.name)) as s:
        await s.sees("Half a reply")
        await s.press("q")
    assert not is_alive((agent.folder / "pid").read_text())
    assert record.state.failure.kind == "interrupted"
    assert (record.folder / "turns/001-round-1-reviewer.reply.md").read_text() == "Half a reply"


async def test_selecting_a_point_moves_all_three_panes(spec, agent):
    spec.write_text(SPEC + filler_sections(300))
    agent.says(
        r1="".join(
            point(f"Title {n}.", location=f"Part {n}", quote=f"Paragraph {n} of")
            for n in range(0, 300, 10)
        )
    )
    async with on_screen(new_record(spec, agent.name, rounds=0)) as s:
        await s.stopped()
        await s.press(*"k" * 10)
        assert s.panes.selected == "R1-21"
        assert "▌○ Paragraph 200 of" in s.text(s.panes.spec)
        assert all(
            "▌○ R1-21 HIGH Title 200." in s.text(pane) for pane in (s.panes.debate, s.panes.summary)
        )
        row = next(
            y for y, line in enumerate(s.text(s.panes.summary).split("\n")) if "R1-20" in line
        )
        await s.pilot.click(s.panes.summary, offset=(6, row + 1))
        await s.sees("○ Paragraph 190 of", s.panes.spec)
        assert s.panes.selected == "R1-20"


async def test_the_debate_follows_the_stream_only_while_it_is_at_its_end(spec, agent):
    lines = [f"line {n}\n" for n in range(300)]
    agent.says(
        r1="".join(
            [*lines[:100], "<<WAIT a>>", *lines[100:200], "<<WAIT b>>", *lines[200:], "<<WAIT c>>"]
        )
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.sees("line 99", s.panes.debate)
        await s.press("up", "up")
        before = s.words(s.panes.debate)
        agent.release("a")
        await s.until(lambda: len(s.panes.debate._pieces) > 200)
        assert s.words(s.panes.debate) == before
        await s.press("end")
        agent.release("b")
        await s.sees("line 299", s.panes.debate)


async def test_the_spec_keeps_its_place_when_text_is_added_above(spec, agent):
    spec.write_text(SPEC + filler_sections(100))
    agent.says(
        r1=point(), i1="<<WAIT go>>" + fix(replace="waits.\n\n" + "More.\n\n" * 20), r2=RESOLVE
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.press("shift+tab", "pagedown", "pagedown", "down")
        before = s.words(s.panes.spec)
        agent.release("go")
        await s.stopped()
        assert s.words(s.panes.spec) == before
        assert "Part 2" in before


async def test_only_what_is_in_view_is_rendered_and_tokens_are_batched(
    spec, agent, server, monkeypatch
):
    rendered = []
    flushes = []
    render = SpecPiece.render
    pieces = LiveReply.pieces
    monkeypatch.setattr(
        SpecPiece, "render", lambda self, *a: rendered.append(self) or render(self, *a)
    )
    monkeypatch.setattr(LiveReply, "pieces", lambda self: flushes.append(self) or pieces(self))
    spec.write_text(SPEC + filler_sections(5000))
    server.queue(point() + "Words. " * 3000, fix(), RESOLVE)
    async with on_screen(new_record(spec, "compat:m", server.url)) as s:
        await s.stopped()
        assert len(s.screen.query("*")) < 25
        assert len(rendered) < 50
        assert len(flushes) < 600
        rendered.clear()
        await s.press("[", "[", "]", "]")
        assert rendered == []


NASTY = "[/api/v1] list[str] - [x] done \x1b]0;owned\x1b\\ \x9b31m"
SHOWN = "[/api/v1] list[str] - [x] done ␛]0;owned␛"


async def test_outside_text_is_shown_as_written_and_controls_are_made_visible(tmp_path, agent):
    spec = tmp_path / "[b]\x1b[31m.md"
    spec.write_text(
        f"# {NASTY}\n\n{NASTY}\n\n- [x] done\n\n```\n{NASTY}\n```\n\n| {NASTY} |\n|---|\n| &#27;[2J |\n"
    )
    agent.says(
        r1=point(f"Title {NASTY}", location=NASTY, quote=NASTY)
        + f"Body {NASTY} __init__\n<<WAIT go>>",
        i1=f"### R1-01: ESCALATED\nOPTION: Option {NASTY}\nWhy {NASTY}",
    )
    async with on_screen(new_record(spec, agent.name), size=(300, 60)) as s:
        await s.sees(f"Body {SHOWN}", s.panes.debate)
        seen = [s.text()]
        agent.release("go")
        await s.stopped()
        assert s.words(s.panes.spec).count(SHOWN) == 4
        assert "• [x] done" in s.text(s.panes.spec)
        assert "[b]␛[31m.md" in s.text(s.screen.status)
        assert all(f"Title {SHOWN}" in s.words(pane) for pane in (s.panes.debate, s.panes.summary))
        assert "__init__" in s.words(s.panes.debate)
        await s.press("e")
        assert f"Option {SHOWN}" in s.words()
        seen.append(s.text())
        await s.press("escape")
        s.app.toast(f"Toast {NASTY}")
        await s.sees("Toast [/api/v1] list[str]")
        assert not re.search("[\x1b\x9b]", "".join([*seen, s.text()]))


async def test_an_error_from_an_agent_is_inert_too(spec, server):
    server.queue(Reply(NASTY, status=400))
    async with on_screen(new_record(spec, "compat:m", server.url)) as s:
        await s.sees("Press r to retry")
        assert SHOWN in s.words(s.screen.query_one("#trouble"))


async def test_a_narrow_screen_shows_one_pane_and_says_that_no_model_read_the_spec():
    async with on_screen(new_record(ROOT / "examples/payments.md", "rules"), size=(80, 24)) as s:
        await s.stopped()
        assert "no model read this spec" in s.text(s.screen.status)
        assert "[Debate]" in s.text()
        await s.press("tab")
        assert "No model read this spec" in s.words(s.panes.summary)
        await s.press("n", "tab")
        assert "▌⚑ TODO: decide" in s.text()
        await s.pilot.resize_terminal(180, 50)
        await s.until(lambda: s.panes.debate.size.width > 0)
        assert all(f"─ {name} ─" in s.text() for name in ("Spec", "Debate", "Summary"))
