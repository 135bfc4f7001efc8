"""Everything that a person can do to a review from the screen."""

import os
import sys

import pytest

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.editor import editor_command
from tests.support.agents import APIS, CLIS
from tests.support.reviews import APPROVE, SPEC, answer, escalate, fix, git, point
from tests.support.screen import (
    both_sizes,
    configure,
    debated,
    new_record,
    on_screen,
    running,
    script,
)

RESOLVED = answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED")


@both_sizes
async def test_a_point_raised_on_a_passage_goes_to_the_implementer(spec, agent, size):
    replies = {
        "i2": fix("R2-01", "Support can", "Nobody can", "§2"),
        "r3": answer("R2-01", "RESOLVED"),
    }
    async with debated(spec, agent, size, **replies) as s:
        await s.press("v", *["down"] * 4, "right", "right", "P", "tab")
        await s.type("Too open")
        await s.until(lambda: s.statuses.get("R2-01") == "resolved")
        raised = s.review.state.points["R2-01"].raised
        assert (raised.role, raised.priority, raised.location, raised.quotes) == (
            "person",
            "HIGH",
            "2 Refunds",
            ("Support can see them.",),
        )
        assert "Too open" in agent.prompts("i2")[0]


@both_sizes
async def test_an_answer_streams_into_its_own_thread_and_can_become_a_point(spec, agent, size):
    said = "Only in part<<WAIT go>>, as staff vary.\nOUTCOME: QUALIFY"
    async with debated(spec, agent, size, r2=[RESOLVED, said], i2=escalate("R2-01")) as s:
        await s.press("v", *["down"] * 4, "A")
        await s.type("Safe?")
        await s.sees("Only in part▍")
        assert all(
            words in agent.prompts("r2")[1] for words in ("> Safe?", "> Refunds are handled later.")
        )
        agent.release("go")
        await s.sees("Q1 agrees in part")
        assert len(s.statuses) == 3
        await s.press("P", "enter")
        await s.until(lambda: s.statuses.get("R2-01") == "flagged")
        assert "as staff vary" in agent.prompts("i2")[0]
        assert "## Question Q1, now R2-01" in git(s.review.folder, "show", "main:summary.md")


async def test_a_question_runs_beside_a_turn_and_an_unclear_answer_can_be_asked_again(spec, agent):
    agent.says(
        r1=[point(), "Perhaps.", "Yes.\nOUTCOME: AGREE"], i1="Working<<WAIT go>>\n" + escalate()
    )
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.sees("Working")
        await s.press("A")
        await s.type("Sure?")
        await s.sees("gave no clear outcome")
        assert ("Working▍" in s.text(), s.review.state.failure) == (True, None)
        await s.press("A")
        await s.sees("Q1 agrees")
        agent.release("go")
        await s.stopped()
        assert s.statuses == {"R1-01": "flagged"}


@pytest.mark.parametrize("backend", [*APIS, *CLIS])
async def test_every_backend_answers_a_question(seats, server, spec, backend):
    flags = iter(seats.prepare(backend))
    named = {
        name.removeprefix("--").replace("-", "_"): value
        for name, value in zip(flags, flags, strict=True)
    }
    server.queue(APPROVE, '{"reason": "It holds.", "outcome": "AGREE"}')
    async with running(
        StartReview(
            spec, Flags(**named | {"reviewer": [named["reviewer"]]}, source=str(spec.parent))
        )
    ) as s:
        await s.opened()
        await s.stopped()
        await s.press("A")
        await s.type("Sure?")
        await s.sees("Q1 agrees It holds.", s.panes.debate)
        assert "raise_point" not in str(server.requests[-1]["body"])
        assert s.review.state.calls[-1].usage.input_tokens > 0


async def test_the_rules_say_that_they_cannot_answer(spec):
    async with on_screen(new_record(spec, "rules")) as s:
        await s.press("A")
        await s.sees("cannot answer a question")


@both_sizes
async def test_a_comment_a_note_and_a_reopening_reach_the_next_turn(spec, agent, size):
    async with debated(
        spec, agent, size, i2=answer("R1-01", "REJECTED"), r3=answer("R1-01", "ACCEPTED")
    ) as s:
        await s.select("R1-01")
        await s.press("c")
        await s.type("Too long")
        await s.press("N")
        await s.type("Be brief")
        await s.sees("the note waits")
        await s.press("O", "enter")
        await s.until(lambda: s.statuses["R1-01"] == "accepted")
        assert all(
            words in agent.prompts("i2")[0] for words in ("> Too long", "> Be brief", "reopened")
        )
        assert "Be brief" not in agent.prompts("r3")[0]
        assert git(s.review.folder, "log", "--format=%s").count("person") == 3


@both_sizes
async def test_a_revert_shows_the_change_and_waits_for_a_yes(spec, agent, size):
    async with debated(spec, agent, size) as s:
        await s.select("R1-03")
        await s.press("u")
        assert s.styled_as(s.app.palette.added) == "5"
        await s.press("escape")
        assert "9 s" in s.spec
        await s.press("u", "y")
        await s.sees("2 need you")
        assert ("is 5 s" in s.spec, "at most 30 s" in s.spec) == (True, True)


@both_sizes
async def test_of_34_points_two_are_questions_and_the_rest_are_one_batch(spec, agent, size):
    names = [f"R1-{n:02}" for n in range(1, 35)]
    asked = ["R1-07", "R1-30"]
    agent.says(
        r1="".join(point(f"Title {name}", "MEDIUM" if name in asked else "HIGH") for name in names),
        i1="".join(escalate(name) if name in asked else answer(name, "REJECTED") for name in names),
        r2="".join(answer(name, "CONTESTED") for name in names if name not in asked),
    )
    async with on_screen(new_record(spec, agent.name, rounds=1), size=size) as s:
        await s.stopped()
        assert "2 need you" in s.text()
        steps = len(s.review.steps)
        await s.press("b")
        assert ("32 of 34 points ticked" in s.text(), "2 questions for you" in s.text()) == (
            True,
            True,
        )
        await s.press("end", "space")
        assert "31 of 34" in s.text()
        await s.press("space", "f")
        await s.sees("Deferred: 32 points")
        assert len(s.review.steps) == steps + 1
        await s.press("e", "i", "e", "i")
        await s.until(lambda: set(s.statuses.values()) == {"deferred", "dismissed"})


async def test_a_point_is_handed_off_to_a_file_or_a_command(spec, agent, home, tmp_path):
    tracker = script(
        tmp_path / "tracker",
        f'printf %s "$2" > {tmp_path}/title; cat > {tmp_path}/body; echo ticket-7',
    )
    configure(home, f'handoff = "{tracker} --title {{title}}"')
    async with debated(spec, agent) as s:
        await s.press("e", "h", "f")
        await s.sees("It still waits")
        (brief,) = (path.read_text() for path in tmp_path.glob("*R1-02.md"))
        for words in (
            "design.md",
            "1. Refund at once",
            "Support can see them.",
            "It hurts customers.",
            "Which do you want?",
        ):
            assert words in brief
        await s.press("e", "h", "r")
        await s.until(lambda: len(s.events("issue_handed_off")) == 2)
        assert (tmp_path / "title").read_text() == "R1-02: Nobody owns refunds"
        assert (
            "Which do you want?" in (tmp_path / "body").read_text(),
            s.events("issue_handed_off")[1].response,
        ) == (
            True,
            "ticket-7",
        )
        script(tracker, "echo not logged in >&2; exit 4")
        await s.press("e", "h", "r")
        await s.sees("not logged in")
        assert (len(s.events("issue_handed_off")), s.statuses["R1-02"]) == (2, "flagged")


@pytest.mark.parametrize(
    ("setting", "arguments"),
    [
        ("vim -u 'my rc'", ["-u", "my rc", "+7", "s.md"]),
        ("code", ["--wait", "--goto", "s.md:7"]),
        ("subl -w", ["-w", "s.md:7"]),
        ("hx", ["s.md:7"]),
    ],
)
def test_each_editor_is_told_the_line_in_its_own_way(tmp_path, monkeypatch, setting, arguments):
    script(tmp_path / "bin" / setting.split()[0], "")
    monkeypatch.setenv("EDITOR", setting)
    assert editor_command("s.md", 7)[1:] == arguments


def editor(tmp_path, monkeypatch, old, new, first="", last=""):
    program = tmp_path / "edit.py"
    program.write_text(
        f"import pathlib, sys\np = pathlib.Path(sys.argv[-1])\np.write_text(p.read_text().replace({old!r}, {new!r}))"
    )
    monkeypatch.setenv(
        "EDITOR",
        str(script(tmp_path / "editor", f'{first}\n{sys.executable} -S {program} "$@"\n{last}')),
    )


async def test_an_edit_that_failed_or_conflicts_is_never_lost(spec, agent, tmp_path, monkeypatch):
    editor(tmp_path, monkeypatch, "until the gateway answers", "a minute", last="exit 1")
    agent.says(r1=point(), i1="<<WAIT go>>" + fix(), r2=answer("R1-01", "RESOLVED"))
    async with on_screen(new_record(spec, agent.name)) as s:
        await s.press("E")
        await s.sees("Your edit is kept")
        agent.release("go")
        await s.stopped()
        await s.press("E", "t")
        await s.sees("The review: at most 30 s Yours: a minute", s.app.screen.view)
        await s.press("escape", "E", "t", "y")
        await s.sees("1 needs you")
        assert ("waits a minute" in s.spec, s.statuses) == (True, {"R1-01": "flagged"})


async def test_a_missing_editor_is_named(spec, agent, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor -x")
    async with debated(spec, agent) as s:
        await s.press("E")
        await s.sees("'no-such-editor' was not found")


@both_sizes
async def test_a_save_of_the_original_is_offered_and_merged_only_when_asked(spec, agent, size):
    async with debated(spec, agent, size) as s:
        for word in ("Anyone", "Nobody"):
            spec.with_name("swap").write_text(SPEC.replace("Support", word))
            os.replace(spec.with_name("swap"), spec)  # noqa: PTH105
            await s.sees("has changed. M merges")
            assert word not in s.spec
            await s.press("M")
            assert s.styled_as(s.app.palette.added) == word
            await s.press("y")
            await s.until(lambda: "M merges" not in s.text())
            assert (word in s.spec, "at most 30 s" in s.spec, s.review.steps[-1].role) == (
                True,
                True,
                "person",
            )
    assert spec.read_text() == SPEC.replace("Support", "Nobody")


async def test_a_fork_opens_from_the_step_in_view_and_calls_nobody(spec, agent):
    async with debated(spec, agent) as s:
        first = s.review
        calls = agent.calls
        await s.press("[", "[", "F", "y")
        await s.until(lambda: s.screen and s.review is not first)
        await s.sees("paused, implementer next")
        assert (s.spec, set(s.statuses.values()), agent.calls) == (SPEC, {"open"}, calls)
        again = Record.open(first.folder, write=True)
        again.close()
        assert [step.commit for step in again.steps] == [step.commit for step in first.steps]


async def test_a_reader_can_change_nothing(spec, agent):
    async with debated(spec, agent) as s:
        folder = s.review.folder
    async with on_screen(Record.open(folder, write=False), Mode.IDLE) as s:
        await s.press("j")
        for key in "ec!OubPAEMN":
            await s.press(key)
            assert (s.app.screen is s.screen, "Another process held" in s.text()) == (True, True), (
                key
            )


async def test_a_draft_stays_with_its_passage_and_never_takes_over_a_one_key_ruling(spec, agent):
    async with debated(spec, agent) as s:
        await s.press("v", "P", "tab", *"mine", "escape", "down", "P")
        assert ("mine" in s.text(), "priority: MEDIUM" in s.text()) == (False, True)
        await s.press("escape", "up", "P")
        assert ("mine" in s.text(), "priority: HIGH" in s.text()) == (True, True)
        await s.press("escape", "escape", "e", "w", *"half", "escape", "escape", "e")
        assert "a draft is kept: half" in s.text()
        await s.click("Hold for review", s.app.screen.view, times=2)
        await s.until(lambda: s.events("ruling"))
        assert s.events("ruling")[0].text == "Hold for review"
