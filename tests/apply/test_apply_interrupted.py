"""An apply or an undo loses nothing if it is killed, or runs out of room, at any of its steps."""

import itertools
import json
import shutil
from dataclasses import dataclass

import pytest

from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.git.commands import NoRoomError
from drafthouse_tui.git.repository import Repository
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
from tests.support.reviews import SPEC, answer, escalate, fix, git, point
from tests.support.screen import REFUNDS, TIMEOUT, on_screen

REPLIES = {
    "r1": point() + TIMEOUT,
    "i1": fix() + fix("R1-02", "5 s", "9 s"),
    "r2": answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED"),
}
MINE = SPEC.replace("Support", "Our staff")
ONE_FIX = MINE.replace("until the gateway answers", "at most 30 s")
BOTH_FIXES = ONE_FIX.replace("5 s", "9 s")
LATER = "\nWritten after the crash.\n"


@dataclass
class Scene:
    """Holds a finished review and the person's file, which can be put back as they were."""

    cli: object
    home: object
    file: object

    def each_step(self, arguments):
        """Yield the number of each step that the command takes, after putting everything back."""
        saved = shutil.copytree(self.home, self.home.with_name("saved"))
        text = self.file.read_text()
        steps = count_steps(arguments)
        assert steps >= 15
        for number in range(steps):
            shutil.rmtree(self.home)
            shutil.copytree(saved, self.home)
            self.file.write_text(text)
            yield number

    def run(self, *arguments):
        """Run a command that must succeed and leave nothing behind, and return the file's text."""
        result = self.cli(*arguments)
        assert result.code == 0, result.err
        assert self.leftovers == []
        return self.file.read_text()

    def add_a_line(self):
        """Write in the file as the person might, after the crash."""
        self.file.write_text(self.file.read_text() + LATER)

    @property
    def leftovers(self):
        """List the temporary copies that lie beside the person's file."""
        return list(self.file.parent.glob(".drafthouse-*"))

    @property
    def backups(self):
        """Return the text of each finished backup, by its path."""
        return {path: path.read_text() for path in self.home.glob("backups/*/[!.]*/*/*")}

    @property
    def folder(self):
        """Return the folder of the one review in the home."""
        return next(self.home.glob("reviews/*"))

    @property
    def applies(self):
        """Count the applies that are on record and have not been undone."""
        return len(Record.open(self.folder, write=False).state.applied)


@pytest.fixture
def spec(tmp_path):
    """Give the spec in a folder of its own, which a test can move."""
    path = tmp_path / "docs" / "design.md"
    path.parent.mkdir()
    path.write_text(SPEC)
    return path


@pytest.fixture
def scene(review, cli, home, spec):
    """Give a review with two confirmed fixes, whose file the person has edited since."""
    review(**REPLIES)
    spec.write_text(MINE)
    return Scene(cli, home, spec)


def test_after_a_kill_at_any_step_of_apply_a_retry_and_an_undo_keep_later_edits(scene):
    seen = set()
    for number in scene.each_step(APPLY):
        assert run_with_fault(APPLY, kill_at(number))[0] == KILLED
        seen.add(scene.file.read_text())
        backups = scene.backups
        scene.add_a_line()
        assert scene.run(*APPLY) == BOTH_FIXES + LATER
        assert scene.run(*UNDO) == MINE + LATER
        assert backups.items() <= scene.backups.items()
        assert scene.applies == 0
    assert seen == {MINE, BOTH_FIXES}


def test_after_a_kill_at_any_step_of_undo_a_retry_takes_out_one_apply_only(scene):
    scene.run(*APPLY, "--without", "R1-02")
    scene.run(*APPLY)
    seen = set()
    for number in scene.each_step(UNDO):
        assert run_with_fault(UNDO, kill_at(number))[0] == KILLED
        seen.add(scene.file.read_text())
        scene.add_a_line()
        assert scene.run(*UNDO) == ONE_FIX + LATER
        assert scene.applies == 1
    assert seen == {BOTH_FIXES, ONE_FIX}


@pytest.mark.parametrize(
    ("command", "before", "after"), [(APPLY, MINE, BOTH_FIXES), (UNDO, BOTH_FIXES, MINE)]
)
def test_with_no_room_from_any_step_on_the_message_is_true_and_a_retry_works(
    scene, command, before, after
):
    if command == UNDO:
        scene.run(*APPLY)
    codes = set()
    for number in scene.each_step(command):
        code, said = run_with_fault(command, disk_full_from(number))
        codes.add(code)
        if code:
            assert "No space left" in said
            assert "internal error" not in said
            assert scene.file.read_text() == before
            assert scene.leftovers == []
            scene.run(*command)
        assert scene.file.read_text() == after
        assert scene.applies == (1 if command == APPLY else 0)
    assert codes == {0, 4}


def test_a_kill_at_any_step_of_the_recovery_is_recovered_from_too(scene):
    run_with_fault(APPLY, kill_before("git fast-import"))
    for number in itertools.count():
        if run_with_fault(APPLY, kill_at(number))[0] != KILLED:
            break
    assert number > 3
    assert scene.applies == 1
    assert scene.run(*UNDO) == MINE
    assert scene.cli("verify", "last").code == 0


@pytest.mark.parametrize("is_written", [False, True])
def test_an_edit_of_the_very_words_after_a_kill_does_not_hide_whether_the_file_was_written(
    scene, is_written
):
    step = "git fast-import" if is_written else f"rename to {scene.file}"
    run_with_fault(APPLY, kill_before(step))
    reworded = MINE.replace("until the gateway answers", "a minute")
    scene.file.write_text(reworded)
    assert scene.run("resume", "last") == reworded
    assert scene.applies == int(is_written)


@pytest.mark.parametrize("is_written", [False, True])
def test_with_the_copies_tidied_away_the_text_shows_whether_the_file_was_written(scene, is_written):
    step = "git fast-import" if is_written else f"rename to {scene.file}"
    run_with_fault(APPLY, kill_before(step))
    for copy in scene.leftovers:
        copy.unlink()
    scene.add_a_line()
    scene.run("resume", "last")
    assert scene.applies == int(is_written)


@pytest.mark.parametrize("is_written", [False, True])
def test_a_note_in_the_earlier_form_of_one_file_is_recovered(scene, is_written):
    step = "git fast-import" if is_written else f"rename to {scene.file}"
    run_with_fault(APPLY, kill_before(step))
    path = scene.folder / ".git/drafthouse-apply.json"
    note = json.loads(path.read_text())
    (file,) = note.pop("files")
    note |= {key: file[key] for key in ("real_path", "token", "old_text", "new_text")}
    path.write_text(json.dumps(note))
    scene.add_a_line()
    assert scene.run("resume", "last") == (BOTH_FIXES if is_written else MINE) + LATER
    assert scene.applies == int(is_written)


def test_a_file_that_was_restored_by_hand_after_a_kill_takes_the_retry(scene):
    run_with_fault(APPLY, kill_before("git fast-import"))
    scene.file.write_text(MINE)
    assert scene.run(*APPLY) == BOTH_FIXES


def test_a_folder_that_was_moved_after_a_kill_is_recovered_by_naming_the_file(scene, tmp_path):
    run_with_fault(APPLY, kill_before("git fast-import"))
    scene.file = scene.file.parent.rename(tmp_path / "moved") / "design.md"
    assert "--to FILE" in scene.cli(*UNDO).err
    assert scene.run(*UNDO, "--to", scene.file) == MINE


def test_a_fix_made_while_the_file_was_out_of_reach_still_waits_to_be_applied(
    review, cli, agent, home, spec, tmp_path
):
    review(r1=point() + REFUNDS, i1=fix() + escalate("R1-02"), r2=answer("R1-01", "RESOLVED"))
    run_with_fault(APPLY, kill_before("git fast-import"))
    away = spec.parent.rename(tmp_path / "away")
    agent.says(i2=fix("R1-02", "later", "at once", "§2"), r3=answer("R1-02", "RESOLVED"))
    cli("decide", "last", "R1-02", "--option", 1)
    cli("resume", "last")
    away.rename(spec.parent)
    assert "Applied R1-02 to" in cli(*APPLY).out
    assert Scene(cli, home, spec).applies == 2


def test_a_new_review_clears_up_after_a_killed_apply_of_an_old_one(scene, review):
    old = scene.folder
    run_with_fault(APPLY, kill_before("git fast-import"))
    new = review(r1="SIGNAL: APPROVED\n")
    assert scene.leftovers == []
    assert scene.cli("show", "last", "--json").folder == new.folder
    assert scene.run("apply", old.name, "--undo") == MINE


def test_a_save_just_before_a_failed_commit_is_kept_and_the_message_says_that_the_file_changed(
    scene,
):
    def save_and_fail(name):
        if name == "git fast-import":
            scene.add_a_line()
            no_room()

    code, said = run_with_fault(APPLY, save_and_fail)
    assert code == 4
    assert "The apply has changed" in said
    assert scene.run(*UNDO) == MINE + LATER


def test_a_commit_that_lands_although_git_fails_counts(scene, monkeypatch):
    real_commit = Repository.commit

    def commit_and_fail(repository, *arguments):
        real_commit(repository, *arguments)
        raise NoRoomError(repository.folder)

    monkeypatch.setattr(Repository, "commit", commit_and_fail)
    assert scene.run(*APPLY) == BOTH_FIXES
    assert scene.applies == 1


def test_a_backup_that_no_event_names_is_not_overwritten(scene):
    number = Record.open(scene.folder, write=False).state.seq + 1
    orphan = scene.home / "backups" / scene.folder.name / str(number) / "before" / "design.md"
    orphan.parent.mkdir(parents=True)
    orphan.write_text("The only copy.")
    scene.run(*APPLY)
    assert scene.run(*UNDO) == MINE
    assert orphan.read_text() == "The only copy."


def test_an_undo_without_its_backup_says_so(scene):
    scene.run(*APPLY)
    shutil.rmtree(scene.home / "backups")
    result = scene.cli(*UNDO)
    assert result.code == 2
    assert "Cannot read the backup" in result.err
    assert scene.file.read_text() == BOTH_FIXES


async def test_on_screen_a_killed_apply_can_be_undone_and_a_full_disk_changes_nothing(
    scene, monkeypatch
):
    def fail(repository, *_):
        raise NoRoomError(repository.folder)

    run_with_fault(APPLY, kill_before("git fast-import"))
    async with on_screen(Record.open(scene.folder, write=True), Mode.IDLE) as driver:
        with monkeypatch.context() as patch:
            patch.setattr(Repository, "commit", fail)
            await driver.press("a", "u")
            await driver.sees("is as it was")
        assert scene.file.read_text() == BOTH_FIXES
        await driver.press("a", "u")
        await driver.sees("taken out")
    assert scene.file.read_text() == MINE
    assert scene.leftovers == []
    assert git(scene.folder, "status", "--porcelain") == ""
