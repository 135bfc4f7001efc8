"""The export menu saves a design's rulings beside it."""

import tomllib

from drafthouse_tui.debate.vocabulary import Decision
from tests.support.reviews import escalate, point
from tests.support.screen import debated


async def test_the_rulings_are_saved_beside_the_design_but_over_no_other_file(spec, agent):
    path = spec.with_name("design.rulings.toml")
    async with debated(spec, agent, r1=point(), i1=escalate()) as driver:
        path.symlink_to(spec)
        await driver.press("S", "r")
        await driver.sees("Rename or delete")
        path.unlink()
        await driver.press("S", "r")
        await driver.sees("Saved 0 rulings")
        await driver.screen.session.rule(["R1-01"], Decision.DISMISS)
        await driver.press("S", "r")
        await driver.sees("Saved 1 ruling")
    assert tomllib.loads(path.read_text())["ruling"][0]["decision"] == "dismiss"
