"""The code that a point cites opens from it, and says what has become of it."""

import shutil

import pytest

from drafthouse_tui.engine.session import Mode
from drafthouse_tui.store.record import Record
from tests.support.agents import KEY, write
from tests.support.reviews import escalate, point
from tests.support.screen import REFUNDS, on_screen

FILLER = "".join(f"step_{number} = {number}\n" for number in range(1, 201))
CITED = f"def charge():\n    call('[/oops] \x1b]0;title\x07 \r {KEY}')\n"


@pytest.fixture
def code(tmp_path):
    write(tmp_path / "code/src/pay.py", FILLER + CITED + FILLER)
    write(tmp_path / "code/README", "\ufeffOne\r\n\r\nThree\r\n")
    return tmp_path / "code"


@pytest.fixture
def stored(seats, code):
    """Return the folder of a review in which R1-01 cites code, and R1-02 cites none."""
    citing = point() + "See src/gone.py:1, src/pay.py:201-202 and README:3.\n\n"
    replies = (citing + REFUNDS, escalate() + escalate("R1-02"))
    return seats.review("anthropic", *replies, flags=["--source", code]).folder


def reopened(folder, size=(120, 35), *, write=False):
    return on_screen(Record.open(folder, write=write), Mode.IDLE, size)


async def test_the_cited_lines_open_marked_and_the_others_follow(stored):
    async with reopened(stored, (80, 24)) as driver:
        await driver.select("R1-02")
        assert "cited code" not in driver.words()
        await driver.press("g")
        await driver.sees("R1-02 cites no code")
        await driver.select("R1-01")
        await driver.sees("g cited code")
        await driver.press("g")
        await driver.sees("2 of 3 citations")
        text = driver.text()
        assert "   200  step_200 = 200" in text
        assert "   201▌ def charge():" in text
        assert "   202▌     call('[/oops] ␛]0;title␇ ␍ [" in text
        assert KEY not in text
        assert "The claim about it is not checked." in text
        assert driver.styled_as(driver.app.palette.passage).startswith("def charge():")
        assert "def" in driver.styled_as(driver.app.palette.role("reviewer"))
        await driver.press("n")
        await driver.sees("1 One │ │ 2 │ │ 3 Three")
        await driver.press("n")
        await driver.sees("not found when it was cited: no such file was shared")
        await driver.press("escape")
        assert driver.app.screen is driver.screen


async def test_it_says_what_has_become_of_the_code(stored, code, tmp_path):
    file = code / "src/pay.py"

    def link_out():
        write(tmp_path / "outside.py", FILLER + CITED)
        file.unlink()
        file.symlink_to(tmp_path / "outside.py")

    changes = [
        (lambda: write(file, "new\n" + FILLER + CITED), "The cited code is now at line 202."),
        (lambda: write(file, "short\n"), "these lines no longer hold what was cited"),
        (link_out, "It is gone, or is no longer shared."),
        (lambda: shutil.rmtree(code), "It is gone, or is no longer shared."),
    ]
    async with reopened(stored) as driver:
        await driver.select("R1-01")
        for change, words in changes:
            change()
            await driver.press("g")
            await driver.sees(words)
            assert ("def charge" in driver.text()) is ("now at line" in words)
            await driver.press("escape")


async def test_a_failed_citation_is_marked_and_the_decision_dialog_opens_the_code(stored):
    async with reopened(stored, (180, 50), write=True) as driver:
        await driver.select("R1-01")
        await driver.sees("Citation not found: src/gone.py:1", driver.panes.debate)
        await driver.sees("but not found: src/gone.py:1", driver.panes.summary)
        await driver.press("e")
        await driver.sees("Cited by the reviewer, but not found: src/gone.py:1 (no such file")
        await driver.press("g")
        await driver.sees("def charge():")
        await driver.press("escape")
        await driver.sees("Refund at once", driver.app.screen.view)
        assert driver.statuses["R1-01"] == "flagged"


async def test_an_answer_to_a_question_has_its_citations_checked(stored, server):
    server.queue("See src/pay.py:201 and src/pay.py:999.")
    async with reopened(stored, write=True) as driver:
        await driver.select("R1-02")
        await driver.press("e", "a")
        await driver.type("Where?")
        await driver.sees("Citation not found: src/pay.py:999")
        await driver.press("g")
        await driver.sees("def charge():")


async def test_a_review_from_elsewhere_opens_no_file(stored, tmp_path):
    copy = shutil.copytree(stored, tmp_path / "received")
    async with reopened(copy) as driver:
        await driver.select("R1-01")
        await driver.press("g")
        await driver.sees("This review comes from elsewhere")
        assert "def charge" not in driver.text()
