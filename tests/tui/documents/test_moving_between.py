"""The Spec pane shows several documents as one, and all that names a place names its document."""

from drafthouse_tui.tui.widgets.spec import documents_view
from tests.support.designs import FIX, POINT, REPLIES, write_files
from tests.support.reviews import APPROVE, answer, edit, escalate, point
from tests.support.screen import both_sizes, new_record, on_screen
from tests.tui.documents.support import reviewed, selected_text, shows_a_name_line, title
from tests.tui.test_drawing_cost import count_calls

LIMIT = point("1 MB is too little", "HIGH", "specs/send/spec.md > Limits", "at most 1 MB")
ONE_LEFT = {"r1": POINT + LIMIT, "i1": FIX + escalate("R1-02"), "r2": answer("R1-01", "RESOLVED")}


@both_sizes
async def test_keys_go_round_the_documents_and_the_title_follows(folder, agent, size):
    async with reviewed(folder, agent, size, r1=APPROVE) as driver:
        for key, number, name in [
            ("L", 2, "specs/send/spec.md"),
            ("L", 3, "tasks.md"),
            ("L", 1, "design.md"),
            ("H", 3, "tasks.md"),
        ]:
            await driver.press(key)
            assert f"{number} of 3" in title(driver)
            assert driver.spec_words().startswith(f"══ {name} ══")
            assert not shows_a_name_line(driver)


async def test_the_title_counts_open_points_and_can_be_clicked(folder, agent):
    async with reviewed(folder, agent, **ONE_LEFT) as driver:
        await driver.select("R1-02")
        assert "2 of 3  design.md [specs/send/spec.md ⚑ 1] tasks.md" in title(driver)
        x = title(driver).index("tasks.md")
        await driver.pilot.click(offset=(x, driver.panes.spec.region.y))
        assert "[tasks.md]" in title(driver)
        await driver.click("3 of 3")
        listed = "design.md changed specs/send/spec.md ⚑ 1 open · changed tasks.md"
        await driver.sees(listed, driver.app.screen.view)


async def test_the_menu_finds_one_of_fifty_documents(tmp_path, agent, monkeypatch):
    texts = {f"part-{number:02}.md": f"# Part {number}\n\nWords.\n" for number in range(50)}
    folder = write_files(tmp_path / "big", texts)
    async with reviewed(folder, agent, (80, 24), r1=APPROVE) as driver:
        await driver.press("D", "3", "7")
        await driver.click("part-37.md")
        await driver.sees("38 of 50 [part-37.md]")
        counted = count_calls(monkeypatch, documents_view, "open_points_by_document")
        await driver.press("L", "down", "pagedown")
        assert counted == []


async def test_a_context_file_is_shown_apart_also_for_a_single_file(spec, agent):
    settings = {"context": (("rules.md", "# Rules\n\nEvery **retry** ends."),)}
    async with reviewed(spec, agent, settings=settings, r1=APPROVE) as driver:
        assert "1 of 1" not in title(driver)
        await driver.press("D", "down", "enter")
        await driver.sees("Every retry ends.")
        assert "Context, not under review" in driver.text()
        await driver.press("escape", "L")
        await driver.sees("This design is a single document.")


async def test_each_document_is_drawn_in_its_own_syntax(tmp_path, agent):
    texts = {
        "a.md": "See [the plan][p].\n\n[p]: https://example.com\n",
        "b.md": "See [the list][p].\n",
        "c.rst": "Limits\n======\n\nUse ``five`` tries.\n",
        "d.yaml": '# not a heading\nstatus: "draft"\n',
    }
    async with reviewed(write_files(tmp_path / "mixed", texts), agent, r1=APPROVE) as driver:
        words = driver.spec_words()
        for drawn in ("See the plan.", "[the list][p]", "Use five tries.", "│ # not a heading"):
            assert drawn in words
        await driver.until(lambda: '"draft"' in driver.styled_as(driver.app.palette.good))


async def test_search_and_the_outline_say_which_document(folder, agent):
    async with reviewed(folder, agent, r1=APPROVE) as driver:
        await driver.press("shift+tab", "/", *"30 days")
        await driver.sees("1 of 2, in design.md")
        await driver.press("down")
        await driver.sees("2 of 2, in tasks.md")
        assert "[tasks.md]" in title(driver)
        await driver.press("escape", "o", *"retries")
        await driver.sees("Retries design.md Retries specs/send/spec.md", driver.app.screen.view)
        await driver.press("down", "enter")
        assert "[specs/send/spec.md]" in title(driver)


async def test_lines_are_counted_within_their_document(folder, agent):
    async with reviewed(folder, agent, **ONE_LEFT) as driver:
        await driver.press("e")
        await driver.sees("specs/send/spec.md Limits, line 9")
        await driver.press("escape", "v", "up", "up")
        await driver.sees("line 5 of specs/send/spec.md · changed by R1-01")
        await driver.press("d")
        await driver.sees("What changed line 5 of specs/send/spec.md, and why")
        await driver.press("escape", "escape", "d")
        await driver.sees("specs/send/spec.md > Retries line 5 R1-01 fixed", driver.app.screen.view)


async def test_a_selection_never_crosses_a_banner(folder, agent):
    async with reviewed(folder, agent, r1=APPROVE) as driver:
        await driver.press("L", "v")
        assert selected_text(driver) == "# Send"
        await driver.press("shift+up")
        assert selected_text(driver) == "# Send"
        await driver.press("up", "shift+down", "shift+right")
        assert selected_text(driver) == "Messages are kept for 30 days."
        await driver.press("right")
        assert selected_text(driver) == "# Send"
        await driver.press("escape", "home")
        await driver.drag("Messages are", "the sender", driver.panes.spec)
        assert selected_text(driver) == "Messages are kept for 30 days.\n"


async def test_a_fix_in_two_documents_is_drawn_and_named_in_both(folder, agent):
    async with reviewed(folder, agent, **REPLIES) as driver:
        await driver.press("[")
        assert driver.styled_as(driver.app.palette.removed) == "forever forever"
        debate = driver.words(driver.panes.debate)
        assert "In design.md > Retries: −" in debate
        assert "In specs/send/spec.md > Retries: −" in debate
        assert "design.md" in driver.words(driver.panes.summary)


async def test_an_edit_at_the_edge_of_a_document_shows_nothing_of_the_next(folder, agent):
    edits = edit("# Tasks", "# Jobs") + edit("at most 1 MB.", "at most 2 MB")
    fix = f"### R1-01: FIXED\nEVIDENCE: specs/send/spec.md > Limits\nMore.\n{edits}"
    async with reviewed(folder, agent, r1=LIMIT, i1=fix, r2=answer("R1-01", "RESOLVED")) as driver:
        await driver.press("[")
        await driver.sees("+ # Jobs", driver.panes.debate)
        assert not shows_a_name_line(driver)


async def test_a_streaming_edit_is_drawn_in_the_document_that_it_names(folder, agent):
    begun = (
        "### R1-01: FIXED\nIt stops.\n"
        '<find file="specs/send/spec.md">\nretried forever\n</find>\n<replace>\nretried twice '
    )
    agent.says(r1=POINT, i1=f"{begun}<<WAIT go>>")
    async with on_screen(new_record(folder, agent.name)) as driver:
        await driver.sees("In specs/send/spec.md:", driver.panes.debate)
        await driver.until(lambda: driver.styled_as(driver.app.palette.added) == "twice")
        assert "retried forever. The queue" in driver.spec_words()


async def test_a_streaming_edit_may_name_a_lone_file(spec, agent):
    named = edit("until the gateway answers", "briefly", file=spec.name)
    agent.says(r1=point(), i1=f"### R1-01: FIXED\nIt stops.\n{named}<<WAIT go>>")
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.until(lambda: driver.styled_as(driver.app.palette.added) == "briefly")
