"""Checks that texts which the first release saved unsent still come back."""

import json

from drafthouse_tui.engine.session import Mode
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.services import unsent_names
from drafthouse_tui.tui.services.unsent_names import PointText
from tests.support.screen import debated, on_screen


def test_names_are_the_ones_that_the_first_release_stored():
    assert [kind.name_for("R1-02") for kind in PointText] == [
        "ruling on R1-02",
        "comment on R1-02",
        "reason to reopen R1-02",
        "claim about R1-02",
        "reason to dismiss R1-02",
        "reason to defer R1-02",
        "question about R1-02",
    ]
    assert unsent_names.NOTE == "note"
    assert unsent_names.point_from("Q1") == "point from Q1"
    assert unsent_names.new_point(None) == "point"
    assert unsent_names.new_question("5 s\nfor each") == "question on “5 s for each”"


async def test_a_stored_text_selects_its_point_and_comes_back(spec, agent):
    async with debated(spec, agent) as driver:
        folder = driver.review.folder
    stored = {"comment on R1-03": "Half a thought", "point": "Mine", "point\npriority": "HIGH"}
    (folder / ".git/drafthouse-drafts.json").write_text(json.dumps(stored))
    async with on_screen(Record.open(folder, write=True), Mode.IDLE) as driver:
        await driver.sees("your comment on R1-03, your point.")
        assert driver.panes.selected == "R1-03"
        await driver.press("c")
        await driver.sees("Half a thought")
