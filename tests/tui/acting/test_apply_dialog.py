"""The apply dialog previews the fixes, leaves some out, applies them and undoes that."""

from tests.apply.three_files import AFTER, BEFORE, REPLIES, texts_in
from tests.support.debates import FIXED_SPEC, filler_sections
from tests.support.reviews import SPEC, answer, edit, escalate, fix
from tests.support.screen import both_sizes, debated, new_record, on_screen


@both_sizes
async def test_on_screen_a_previews_leaves_out_applies_and_undoes(spec, agent, size):
    async with debated(spec, agent, size) as driver:
        await driver.press("a")
        assert "own edits" not in driver.words()
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s 9"
        await driver.press("j", "space", "d")
        await driver.sees("What would change in")
        assert driver.styled_as(driver.app.palette.added) == "at most 30 s"
        assert spec.read_text() == SPEC
        await driver.press("escape", "enter")
        await driver.sees("Applied to design.md")
        assert spec.read_text() == FIXED_SPEC
        await driver.press("a", "u")
        await driver.sees("taken out")
        assert spec.read_text() == SPEC
        assert "M merges" not in driver.text()


@both_sizes
async def test_the_documents_of_each_fix_and_those_written_are_named(folder, agent, size):
    agent.says(**REPLIES)
    async with on_screen(new_record(folder, agent.name), size=size) as driver:
        await driver.stopped()
        await driver.press("a")
        assert "Changes design.md, specs/send/spec.md" in driver.words()
        await driver.press("j", "space")
        words = driver.words(driver.app.screen.view)
        assert words.endswith("[ ] R1-02 Messages are kept too long Changes tasks.md")
        await driver.press("d")
        await driver.sees("What would change in design.md and specs/send/spec.md in")
        assert "tasks.md" not in driver.words()
        assert "document:" not in driver.words()
        await driver.press("escape", "enter")
        await driver.sees("Applied to design.md and specs/send/spec.md in sending/.")
        assert texts_in(folder) == AFTER | {"tasks.md": BEFORE["tasks.md"]}
        await driver.press("a", "u")
        await driver.sees("taken out of design.md and specs/send/spec.md in sending/.")
        assert texts_in(folder) == BEFORE


def first_fix_is(*edits):
    """Return replies in which R1-01 is fixed by these edits, and R1-03 by a small one."""
    first = fix(find=None, evidence="") + "".join(edits)
    return {
        "i1": first + escalate("R1-02") + fix("R1-03", "5 s", "9 s"),
        "r2": answer("R1-01", "RESOLVED") + answer("R1-03", "RESOLVED"),
    }


async def test_the_arrows_read_through_a_fix_that_is_taller_than_the_screen(spec, agent):
    steps = [f"Step {number} is taken." for number in range(50)]
    listed = "".join(f"\n- {step}" for step in steps)
    replies = first_fix_is(edit("Support can see them.", f"Support can see them.\n{listed}"))
    async with debated(spec, agent, (80, 24), **replies) as driver:
        await driver.press("a")
        seen = driver.words()
        for _ in range(30):
            if driver.app.screen.view.selected == "R1-01":
                await driver.press("down")
                seen += driver.words()
        assert [step for step in steps if step not in seen] == []
        assert driver.app.screen.view.selected == "R1-03"
        await driver.press("k", "j", "space")
        assert "[ ] R1-03" in driver.words()
        assert "1 of 2 ticked" in driver.words()


async def test_paging_keeps_the_choice_on_a_fix_in_sight(spec, agent):
    listed = "".join(f"\n- Step {number}." for number in range(50))
    replies = first_fix_is(edit("Support can see them.", f"Support can see them.\n{listed}"))
    async with debated(spec, agent, (80, 24), **replies) as driver:
        await driver.press("a", "j", "pageup", "space")
        assert "[ ] R1-01" in driver.words()


async def test_sections_are_kept_apart_and_a_deletion_stays_in_its_own(spec, agent):
    spec.write_text(SPEC.replace("## 2 Refunds\n\n", "TODO: say more.\n\n## 2 Refunds\n\n"))
    replies = first_fix_is(edit("TODO: say more.", ""), edit("handled later", "paid at once"))
    async with debated(spec, agent, **replies) as driver:
        await driver.press("a")
        words = driver.words(driver.app.screen.view).replace("│ ", "")
        assert "1 Flow ⋯ The timeout is 5 s for each call. TODO: say more. 2 Refunds Ref" in words
        assert "##" not in words
        await driver.press("escape", "d")
        assert driver.words().count("R1-01 fixed: A payment can hang") == 2


async def test_a_wrapped_sentence_is_shown_whole_and_the_rest_is_left_out(spec, agent):
    far = "This is far from the change.\n" * 6
    sentence = (
        "A sentence that\nis wrapped\nby hand has\nan error\nin the middle\nof all\nits lines."
    )
    spec.write_text(f"{SPEC}\n{far}{sentence}\n{far}{filler_sections(2)}")
    async with debated(spec, agent, **first_fix_is(edit("an error", "a word"))) as driver:
        await driver.press("a")
        words = driver.words(driver.app.screen.view).replace("│ ", "")
        whole = "A sentence that is wrapped by hand has an error a word in the middle of all its"
        assert f"⋯ {whole} lines. ⋯" in words


async def test_own_edits_and_reverts_are_named_only_while_they_wait(spec, agent):
    async with debated(spec, agent) as driver:
        session = driver.screen.session
        await session.edit(driver.spec, driver.spec.replace("Nothing else", "No more"))
        await driver.press("a")
        assert "Your own edits to the working copy go in." in driver.words()
        await driver.press("enter")
        await driver.sees("Applied to")
        await driver.press("a")
        assert driver.words(driver.app.screen.view) == "No fix is waiting."
        await driver.press("down", "up", "pagedown", "escape")
        await session.revert("R1-03")
        await driver.press("a")
        assert "What you reverted comes out: R1-03." in driver.words()
