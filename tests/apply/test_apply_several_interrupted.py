"""After a kill or a full disk at any step, three files have all of an apply or undo, or none."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from drafthouse_tui.store.record import Record
from tests.apply.faults import (
    APPLY,
    KILLED,
    UNDO,
    count_steps,
    disk_full_from,
    kill_at,
    kill_before,
    no_room,
    run_with_fault,
)
from tests.apply.three_files import AFTER, BEFORE, REPLIES, leftovers_in, replace_in, texts_in
from tests.support.designs import write_files
from tests.support.reviews import APPROVE

LATER = "Written after the crash.\n\n"
RESUME = ("resume", "last")
BOTH_WAYS = pytest.mark.parametrize(
    ("command", "old", "new"),
    [(APPLY, BEFORE, AFTER), (UNDO, AFTER, BEFORE)],
    ids=["apply", "undo"],
)


def with_later(texts):
    return {name: LATER + text for name, text in texts.items()}


@dataclass
class Scene:
    """Holds a finished review and the person's folder, which can be put back as they were."""

    cli: object
    home: Path
    folder: Path
    review: Path

    def each_step(self, arguments):
        """Yield the number of each step that the command takes, after putting everything back."""
        saved = {
            place: shutil.copytree(place, place.with_name(f"saved-{place.name}"))
            for place in (self.home, self.folder)
        }
        for number in range(count_steps(arguments)):
            for place, copy in saved.items():
                shutil.rmtree(place)
                shutil.copytree(copy, place)
            yield number

    def run(self, *arguments):
        """Run a command that must succeed and leave nothing behind, and return the texts."""
        result = self.cli(*arguments)
        assert result.code == 0, result.err
        assert leftovers_in(self.folder) == []
        return self.texts

    def kill_before_writing(self, name):
        """Kill an apply between two of its renames."""
        assert run_with_fault(APPLY, kill_before(f"rename to {self.folder / name}"))[0] == KILLED

    def edit_every_file(self):
        write_files(self.folder, with_later(self.texts))

    @property
    def texts(self):
        return texts_in(self.folder)

    @property
    def applies(self):
        """Count the applies that are on record and have not been undone."""
        return len(Record.open(self.review, write=False).state.applied)


@pytest.fixture
def scene(review_folder, cli, home, folder):
    return Scene(cli, home, folder, review_folder(**REPLIES).folder)


@BOTH_WAYS
@pytest.mark.parametrize("is_edited", [False, True], ids=["untouched", "edited"])
def test_after_a_kill_at_any_step_the_next_writer_leaves_all_or_none_and_records_which(
    scene, record_property, command, old, new, is_edited
):
    if command == UNDO:
        scene.run(*APPLY)
    edited = with_later if is_edited else dict
    numbers_written = []
    for number in scene.each_step(command):
        assert run_with_fault(command, kill_at(number))[0] == KILLED
        written = sum(scene.texts[name] == new[name] for name in new)
        numbers_written.append(written)
        if is_edited:
            scene.edit_every_file()
        expected = new if written == len(new) else old
        assert scene.run(*RESUME) == edited(expected)
        assert scene.applies == int(expected == AFTER)
        assert scene.run(*command) == edited(new)
        assert scene.applies == int(new == AFTER)
    assert set(numbers_written) == {0, 1, 2, 3}
    record_property("kill points", len(numbers_written))


@BOTH_WAYS
def test_with_no_room_from_any_step_on_none_is_written_and_a_retry_works(scene, command, old, new):
    if command == UNDO:
        scene.run(*APPLY)
    codes = set()
    for number in scene.each_step(command):
        code, said = run_with_fault(command, disk_full_from(number))
        codes.add(code)
        if code:
            assert "No space left" in said
            assert "internal error" not in said
            assert scene.texts == old
            assert leftovers_in(scene.folder) == []
            scene.run(*command)
        assert scene.texts == new
        assert scene.applies == int(new == AFTER)
    assert codes == {0, 4}


@pytest.mark.parametrize("goes_forward", [False, True], ids=["back", "forward"])
def test_a_kill_at_any_step_of_the_recovery_is_recovered_from_too(
    scene, record_property, goes_forward
):
    scene.kill_before_writing("specs/send/spec.md" if goes_forward else "tasks.md")
    scene.edit_every_file()
    expected = with_later(BEFORE)
    if goes_forward:
        # The fix cannot be taken out of words that have been edited, so it goes into the others.
        replace_in(scene.folder / "design.md", "five times", "six times")
        expected = with_later(AFTER) | {"design.md": scene.texts["design.md"]}
    for number in scene.each_step(RESUME):
        assert run_with_fault(RESUME, kill_at(number))[0] == KILLED
        assert scene.run(*RESUME) == expected
        assert scene.applies == int(goes_forward)
    assert number > 10
    assert scene.cli("verify", "last").code == 0
    record_property("kill points", number + 1)


def test_files_that_can_go_neither_way_are_named_and_both_ways_out_work(scene):
    scene.kill_before_writing("tasks.md")
    replace_in(scene.folder / "design.md", "five times", "six times")
    replace_in(scene.folder / "tasks.md", "30 days", "90 days")
    texts = scene.texts
    design, spec, tasks = (scene.folder / name for name in BEFORE)
    note = scene.review / ".git/drafthouse-apply.json"
    for command in (APPLY, UNDO, RESUME):
        result = scene.cli(*command)
        assert result.code == 4
        assert f"Changed: {design}, {spec}. Not changed: {tasks}." in result.err
        assert f"delete {note}" in result.err
        assert scene.texts == texts
    assert scene.applies == 0

    note.rename(note.with_name("kept"))
    assert scene.cli(*RESUME).code == 0
    assert scene.texts == texts

    note.with_name("kept").rename(note)
    replace_in(design, "six times", "forever")
    assert scene.run(*RESUME) == BEFORE | {"tasks.md": texts["tasks.md"]}


def test_a_file_that_was_restored_by_hand_is_not_written_again(scene):
    run_with_fault(APPLY, kill_before("git fast-import"))
    write_files(scene.folder, {"tasks.md": BEFORE["tasks.md"]})
    assert scene.run(*RESUME) == BEFORE
    assert scene.applies == 0


def test_the_same_change_made_by_hand_is_not_taken_out(scene):
    run_with_fault(APPLY, kill_before(f"create {scene.folder}"))
    write_files(scene.folder, {"design.md": AFTER["design.md"]})
    assert scene.run(*RESUME) == AFTER
    assert scene.applies == 1


def test_with_the_copies_tidied_away_the_apply_is_completed(scene):
    scene.kill_before_writing("tasks.md")
    for copy in leftovers_in(scene.folder):
        copy.unlink()
    assert scene.run(*RESUME) == AFTER
    assert scene.run(*UNDO) == BEFORE


def test_a_subfolder_that_is_gone_is_named_until_it_is_back(scene, tmp_path):
    scene.kill_before_writing("tasks.md")
    away = (scene.folder / "specs").rename(tmp_path / "away")
    assert f"Not found: {scene.folder}/specs/send/spec.md." in scene.cli(*RESUME).err
    away.rename(scene.folder / "specs")
    assert scene.run(*RESUME) == BEFORE


def test_a_folder_that_was_moved_after_a_kill_is_recovered_by_naming_it(scene, tmp_path):
    scene.kill_before_writing("tasks.md")
    scene.folder = scene.folder.rename(tmp_path / "moved")
    assert scene.run(*APPLY, "--to", scene.folder) == AFTER
    assert scene.run(*UNDO) == BEFORE


def test_a_new_review_puts_the_files_right(scene, review_folder):
    scene.kill_before_writing("tasks.md")
    review_folder(r1=APPROVE)
    assert scene.texts == BEFORE
    assert leftovers_in(scene.folder) == []


def test_commands_that_only_read_write_nothing_and_do_not_count_the_apply(scene):
    scene.kill_before_writing("tasks.md")
    texts = scene.texts
    shown = scene.cli("show", "last", "--json").json
    assert shown["unapplied_changes"] is True
    assert shown["original_changed"] is True
    assert "An apply has not finished" in scene.cli(*APPLY, "--patch").err
    assert scene.texts == texts


def test_saves_between_two_renames_are_kept_and_the_apply_is_taken_back(scene):
    saved = {name: LATER + BEFORE[name] for name in ("design.md", "tasks.md")}

    def save(step):
        is_second_rename = step == f"rename to {scene.folder}/specs/send/spec.md"
        if is_second_rename and LATER not in scene.texts["tasks.md"]:
            write_files(scene.folder, {name: LATER + scene.texts[name] for name in saved})

    code, said = run_with_fault(APPLY, save)
    assert code == 2
    assert "tasks.md was saved just now" in said
    assert scene.texts == BEFORE | saved
    assert leftovers_in(scene.folder) == []


def test_if_no_rename_works_any_more_the_message_says_which_files_changed(scene):
    renamed = []

    def fail_after_the_first(name):
        if name.startswith(f"rename to {scene.folder}"):
            if renamed:
                no_room()
            renamed.append(name)

    code, said = run_with_fault(APPLY, fail_after_the_first)
    assert code == 4
    assert f"Changed: {scene.folder}/design.md. Not changed: " in said
    assert scene.run(*APPLY) == AFTER
