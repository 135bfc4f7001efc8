"""A review loses nothing to a kill, a full disk, a read-only home or a stale lock."""

import os
import random
import resource
import time
from collections import Counter

import pytest

from drafthouse_tui.store.record import Record
from tests.support.child_process import bound_by_permissions, start_drafthouse
from tests.support.debates import CONFIRMED_FIX, RESOLVE
from tests.support.panels import reviewer_flags
from tests.support.reviews import SPEC, answer, escalate, fix, git, point, wait_for
from tests.support.screen import REFUNDS, TIMEOUT

KILLS = int(os.environ.get("DRAFTHOUSE_TEST_KILLS", 8))


def calls_of(result):
    """Count a review's calls by round, role and seat."""
    return Counter((call["round"], call["role"], call["seat"]) for call in result.json["calls"])


def limit_file_size():
    """Make a child's large writes fail, as they do on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))


@pytest.mark.parametrize("seed", range(KILLS))
def test_killed_at_any_moment_a_review_ends_as_the_undisturbed_one_does(
    seed, new_agent, spec, cli, home
):
    def seat_reviewers(tag):
        """Return two new scripted reviewers, and the arguments that start their review."""
        one = new_agent(
            f"{tag}-one",
            r1=point() + REFUNDS,
            i1=fix(find="no such words") + escalate("R1-02") + answer("R1-03", "REJECTED"),
            i1_repair=fix(),
            r2=answer("R1-01", "RESOLVED"),
            i2=fix("R1-03", "5 s", "9 s"),
        )
        two = new_agent(
            f"{tag}-two",
            r1=TIMEOUT.replace("LOW", "HIGH"),
            r2=answer("R1-03", "CONTESTED"),
            r3=answer("R1-03", "RESOLVED"),
        )
        return (one, two), [spec, "--fresh", *reviewer_flags(one, two), "--json"]

    _, arguments = seat_reviewers("calm")
    started = time.monotonic()
    undisturbed = cli(*arguments)
    span = time.monotonic() - started
    agents, arguments = seat_reviewers("killed")
    with start_drafthouse(*arguments) as process:
        wait_for(lambda: len(list(home.glob("reviews/[!.]*"))) == 2)
        time.sleep(random.Random(seed).uniform(0, span))
        process.kill()
    (folder,) = set(home.glob("reviews/[!.]*")) - {undisturbed.folder}
    # What it had started, git included, runs on for a moment.
    time.sleep(0.3)
    finished = len(Record.open(folder, write=False).state.calls)
    before = sum(len(agent.calls) for agent in agents)
    resumed = cli("resume", folder.name, "--json")
    for name in ("summary.md", "spec.md"):
        assert resumed.file(name) == undisturbed.file(name)
    assert calls_of(resumed) == calls_of(undisturbed)
    after = sum(len(agent.calls) for agent in agents)
    assert after - before == calls_of(undisturbed).total() - finished
    git(folder, "fsck", "--strict")
    assert cli("verify", folder.name).code == 0


def test_a_full_disk_says_so_and_harms_nothing(review, cli, agent):
    long_fix = fix() + " ".join(map(str, range(30_000)))
    folder = review(**CONFIRMED_FIX | {"i1": ["<<EXIT 1>>", long_fix]}).folder
    commits = git(folder, "log")
    with start_drafthouse("resume", "last", preexec_fn=limit_file_size) as process:
        _, err = process.communicate()
    assert process.returncode == 4
    assert "no room left" in err
    assert "Traceback" not in err
    assert git(folder, "log") == commits
    git(folder, "fsck", "--strict")
    assert cli("resume", "last", "--json").outcome == "clean"
    assert cli("verify", "last").code == 0


def test_a_read_only_home_says_so_and_can_still_be_read(review, cli, home, spec):
    folder = review(**CONFIRMED_FIX | {"r2": ["<<EXIT 1>>", RESOLVE]}).folder
    modes = {path: path.stat().st_mode for path in (home, *home.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    for arguments in (
        [spec],
        ["resume", "last"],
        ["apply", "last"],
        ["fork", "last", "--round", 1],
    ):
        with start_drafthouse(*arguments, preexec_fn=bound_by_permissions) as process:
            _, err = process.communicate()
        assert process.returncode in (2, 4), (arguments, err)
        assert str(home) in err, (arguments, err)
        assert "writ" in err, (arguments, err)
        assert "internal error" not in err
    for arguments in (["list"], ["export", "last"], ["verify", "last"]):
        with start_drafthouse(*arguments, preexec_fn=bound_by_permissions) as process:
            _, err = process.communicate()
        assert process.returncode == 0, err
    for path, mode in modes.items():
        path.chmod(mode)
    assert spec.read_text() == SPEC
    assert cli("resume", folder.name, "--json").outcome == "clean"


def test_a_stale_lock_is_no_obstacle(review, cli):
    folder = review(**CONFIRMED_FIX | {"i1": ["<<EXIT 1>>", fix()]}).folder
    (folder / ".git/drafthouse.lock").write_text("drafthouse process 1")
    for name in ("refs/heads/main.lock", "index.lock"):
        (folder / ".git" / name).touch()
        os.utime(folder / ".git" / name, (0, 0))
    assert cli("resume", "last", "--json").outcome == "clean"
    assert cli("verify", "last").code == 0
