"""A person changes one of several documents, in their editor or in their own file."""

import asyncio

import pytest

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.scratch import Scratch
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.spec.joined import joined, parted
from tests.support.designs import DOCUMENTS, REPLIES, write_files
from tests.support.reviews import APPROVE
from tests.tui.documents.support import reviewed, use_editor


def documents(driver):
    return parted(driver.panes.spec.document.text)


async def test_the_editor_gets_the_document_in_view(folder, agent, tmp_path, monkeypatch):
    arguments = use_editor(tmp_path, monkeypatch, "forever", "twice")
    async with reviewed(folder, agent, r1=APPROVE) as driver:
        await driver.press("L", "v", "down", "down", "E")
        await driver.sees("Your edit is in the working copy.")
        line, path = arguments.read_text().split()
        assert line == "+5"
        assert path.endswith("/specs/send/spec.md")
        edited = DOCUMENTS["specs/send/spec.md"].replace("forever", "twice")
        assert documents(driver) == DOCUMENTS | {"specs/send/spec.md": edited}


async def test_editing_follows_a_point_chosen_in_a_tab(folder, agent, tmp_path, monkeypatch):
    arguments = use_editor(tmp_path, monkeypatch, "its order", "no order")
    async with reviewed(folder, agent, (80, 24), **REPLIES) as driver:
        await driver.press("escape", "L", "L", "tab", "j", "E")
        await driver.sees("Your edit is in the working copy.")
        line, path = arguments.read_text().split()
        assert line == "+5"
        assert path.endswith("/design.md")


async def test_a_kept_edit_goes_to_its_own_document(folder, agent, tmp_path, monkeypatch):
    use_editor(tmp_path, monkeypatch, "30 days", "a week", code=1)
    async with reviewed(folder, agent, r1=APPROVE) as driver:
        await driver.press("H", "E")
        await driver.sees("Your edit is kept")
        await driver.press("L", "E")
        await driver.sees("An earlier edit of tasks.md was never taken in")
        await driver.press("t")
        await driver.until(lambda: "a week" in documents(driver)["tasks.md"])
        assert documents(driver)["design.md"] == DOCUMENTS["design.md"]


@pytest.mark.parametrize("text", ["\n", "# Tasks\n" * 40 + "\x1cdocument: new.md\nWords.\n"])
def test_an_edit_can_neither_empty_a_document_nor_add_one(tmp_path, text):
    scratch = Scratch(tmp_path / "review", "documents.txt")
    scratch.begin(joined(DOCUMENTS), "tasks.md")
    scratch.path.write_text(text)
    with pytest.raises(InputError, match=r"tasks\.md"):
        scratch.texts()
    assert scratch.has_edits


async def test_a_save_names_its_document_and_so_does_a_conflict(folder, agent):
    name = "specs/send/spec.md"
    async with reviewed(folder, agent, **REPLIES) as driver:
        write_files(folder, {name: DOCUMENTS[name].replace("forever", "hourly")})
        await driver.sees(f"Your file, {name}, has changed. M merges")
        await driver.press("M", "y")
        await driver.sees(f"Line 5 of {name}")
        await driver.press("y")
        await driver.until(lambda: "hourly" in documents(driver)[name])


async def test_only_the_documents_of_a_folder_are_watched(folder):
    saves = saves_of(*(folder / name for name in DOCUMENTS))
    await anext(saves)
    saved = asyncio.ensure_future(anext(saves))
    write_files(folder, {"notes.log": "Unrelated.\n", "specs/send/other.md": "Unrelated.\n"})
    done, _ = await asyncio.wait([saved], timeout=1.5)
    assert not done
    write_files(folder, {"specs/send/spec.md": "# Saved\n"})
    await asyncio.wait_for(saved, 30)
    await saves.aclose()
