"""What a fix decides for the author is declared, listed everywhere, and confirmed or overruled."""

import json
from contextlib import closing

import pytest

from drafthouse_tui.engine.actions import revisions
from drafthouse_tui.protocol.moves import Assume
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.store.record import Record
from tests.support.reviews import SPEC, answer, escalate, fix, point
from tests.support.screen import REFUNDS, TIMEOUT, both_sizes, new_record, on_screen

LIMIT = "The wait is 30 s."
NO_RETRY = "Nothing is retried."
ASSUMED = "Gateways answer in 20 s (for R1-01)"
REPLIES = {
    "r1": point(),
    "i1": f"ASSUMPTION: {ASSUMED}\n\n{fix()}DECIDES: {LIMIT}\n",
    "r2": f"{answer('R1-01', 'RESOLVED')}DECIDES: {LIMIT}\nDECIDES: {NO_RETRY}\n",
}


def choices(result):
    """Return what the first point decides, what it assumes, and which of those are unconfirmed."""
    first, *_ = result.json["points"]
    return first["decides"], first["assumptions"], first["unconfirmed"]


@pytest.mark.parametrize(
    "lines",
    [
        f"DECIDES: {LIMIT}\nDECIDES: {NO_RETRY}",
        f"- **Decides:** {LIMIT}\n- **decides**: {NO_RETRY}\nDECIDES: none",
        f"DECIDES:\n- {LIMIT}\n- {NO_RETRY}",
        f"DECIDES:\n\n1. {LIMIT}\n2. {NO_RETRY}\n\nDECIDES: None. It only restates §2.",
        f"DECIDES: The wait is\n30 s.\nDECIDES: {NO_RETRY}\n"
        "DECIDES: No new choices.\nDECIDES: Nothing beyond those.",
        f"    DECIDES: The wait\nis 30 s.\nSIGNAL: CONTINUE\nDECIDES 2 — {NO_RETRY}",
    ],
)
@pytest.mark.parametrize("verdict", ["RESOLVED", "FIXED"])
def test_decides_is_read_as_leniently_as_any_field(lines, verdict):
    move = read_reply(f"### R1-01: {verdict}\nWhy.\n{lines}\n")[0]
    assert move.decides == (LIMIT, NO_RETRY)
    assert move.body == "Why."


def test_decides_in_json_and_in_the_wrong_place():
    reply = {"answers": [{"id": "R1-01", "verdict": "RESOLVED", "decides": [LIMIT, "N/A"]}]}
    assert read_reply(json.dumps(reply))[0].decides == (LIMIT,)
    assert read_reply(answer("R1-02", "RESOLVED") + f"DECIDES: {ASSUMED}")[1] == Assume(ASSUMED)


def test_choices_do_not_block_and_are_listed_everywhere(review, agent, cli):
    result = review(**REPLIES)
    assert result.code == 0
    assert choices(result) == ([LIMIT, NO_RETRY], [ASSUMED], [LIMIT, ASSUMED, NO_RETRY])
    assert result.json["reason"].endswith("2 choices made for you are not yet confirmed: R1-01.")
    assert f"Decides: {LIMIT}" in agent.prompts("r2")[0]
    outputs = [
        cli("show", "last").out,
        cli("resume", "last").out,
        cli("apply", "last", "--patch").err,
    ]
    outputs += [cli("export", "last", "--format", form).out for form in ("md", "html", "sarif")]
    outputs.append(cli("apply", "last").err)
    for output in outputs:
        assert "Decides: Nothing is retried" in output
        assert "Assumes: Gateways answer" in output


def test_confirming_calls_nobody_and_keeps_them_on_record(review, agent, cli):
    review(**REPLIES)
    assert NO_RETRY in cli("decide", "last", "R1-01", "--confirm").out
    result = cli("resume", "last", "--json")
    assert choices(result) == ([LIMIT, NO_RETRY], [ASSUMED], [])
    assert result.statuses == {"R1-01": "resolved"}
    assert "confirmed" not in result.json["reason"]
    assert len(agent.calls) == 3
    assert cli("verify", "last").code == 0
    again = cli("decide", "last", "R1-01", "--confirm")
    assert again.code == 2
    assert "no choice that waits" in again.err


def test_a_ruling_overrules_them_and_the_next_fix_declares_its_own(review, agent, cli):
    review(**REPLIES)
    cli("decide", "last", "R1-01", "--fix", "Make it a minute.")
    assert choices(cli("show", "last", "--json")) == ([], [], [])
    assert f"may still be in the text: {NO_RETRY}" in cli("apply", "last", "--patch").err
    agent.says(
        i2=fix(find="30 s", replace="60 s") + "DECIDES: It then fails.",
        r3=answer("R1-01", "RESOLVED"),
    )
    assert choices(cli("resume", "last", "--json")) == (["It then fails."], [], ["It then fails."])


def test_a_fix_that_was_not_made_decides_nothing(review):
    result = review("--rounds", 1, r1=point(), i1=fix(find="no such words") + f"DECIDES: {LIMIT}")
    assert choices(result) == ([], [], [])


def test_a_repair_of_the_edit_keeps_the_choice(review):
    result = review(**REPLIES | {"i1": [fix(find="no such words") + "DECIDES: Mine.", fix()]})
    assert choices(result)[0][0] == "Mine."


def test_overruling_takes_out_every_fix_of_the_point(review, cli):
    second = fix(find="Support can see them.", replace="Support is told.", evidence="§2")
    second_round = {
        "r2": answer("R1-01", "CONTESTED"),
        "i2": second + "DECIDES: It is told.",
        "r3": answer("R1-01", "RESOLVED"),
    }
    result = review(**REPLIES | second_round)
    assert choices(result)[0] == [LIMIT, "It is told."]
    with closing(Record.open(result.folder, write=True)) as record:
        revisions.overrule(record, "R1-01")
    shown = cli("show", "last", "--json")
    assert shown.file("spec.md") == SPEC
    assert shown.outcome == "needs_human"
    assert choices(shown) == ([], [], [])
    assert cli("verify", "last").code == 0


@both_sizes
async def test_on_screen_they_come_after_the_flagged_points_and_take_one_key_each(
    spec, agent, size
):
    agent.says(
        r1=point() + REFUNDS + TIMEOUT,
        i1=REPLIES["i1"] + escalate("R1-02") + fix("R1-03", "5 s", "9 s") + "DECIDES: It is 9 s.",
        r2=answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED"),
    )
    async with on_screen(new_record(spec, agent.name), size=size) as screen:
        await screen.stopped()
        for expected in ("R1-02", "R1-01", "R1-03"):
            await screen.press("n")
            assert screen.panes.selected == expected
        await screen.press("a")
        assert f"Decides: {LIMIT}" in screen.text()
        await screen.press("escape", "escape", "e", "i")
        await screen.sees("Decided for you · 1 of 2")
        await screen.sees(f"Decides: {LIMIT}", screen.app.screen.view)
        await screen.press("y")
        await screen.sees("Decided for you · 2 of 2")
        await screen.press("u")
        await screen.sees("R1-03 overruled")
        assert screen.statuses == {"R1-01": "resolved", "R1-02": "dismissed", "R1-03": "flagged"}
        assert screen.review.state.to_confirm == ()
        assert "9 s" not in screen.spec
        assert "30 s" in screen.spec


async def test_the_dialog_shows_what_a_later_fix_made_of_the_choice(spec, agent):
    later = fix("R1-02", "most 30 s", "most 600 s")
    agent.says(
        r1=point() + TIMEOUT,
        i1=REPLIES["i1"] + later,
        r2=answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED"),
    )
    async with on_screen(new_record(spec, agent.name)) as screen:
        await screen.stopped()
        await screen.press("e")
        dialog = screen.words(screen.app.screen.view)
        assert "600" in dialog.partition("The fix for R1-02 has changed that since")[2]
