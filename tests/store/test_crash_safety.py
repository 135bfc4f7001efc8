"""Nothing lost: kills, full disks, locks, limits, and reviews stored by a release."""

import json
import os
import random
import resource
import time
from collections import Counter

import pytest

from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.render.markdown import MarkdownRenderer
from drafthouse_tui.tui.render.rows import text_of
from drafthouse_tui.tui.themes import Palette, load_theme
from tests.support.child_process import bound_by_permissions, start_drafthouse
from tests.support.debates import CONFIRMED_FIX, RESOLVE
from tests.support.reviews import (
    APPROVE,
    ROOT,
    SPEC,
    answer,
    edit,
    escalate,
    fix,
    git,
    point,
    wait_for,
)
from tests.support.screen import REFUNDS, TIMEOUT

KILLS = int(os.environ.get("DRAFTHOUSE_TEST_KILLS", 8))


@pytest.mark.parametrize("seed", range(KILLS))
def test_killed_at_any_moment_a_review_ends_as_the_undisturbed_one_does(
    seed, new_agent, spec, cli, home
):
    def seats(tag):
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
        return (one, two), [
            spec,
            "--fresh",
            "--reviewer",
            one.name,
            "--reviewer",
            two.name,
            "--json",
        ]

    started = time.monotonic()
    undisturbed = cli(*seats("calm")[1])
    span = time.monotonic() - started
    agents, arguments = seats("killed")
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
    assert [resumed.file(name) for name in ("summary.md", "spec.md")] == [
        undisturbed.file(name) for name in ("summary.md", "spec.md")
    ]
    calls = [
        Counter((call["round"], call["role"], call["seat"]) for call in run.json["calls"])
        for run in (resumed, undisturbed)
    ]
    assert calls[0] == calls[1]
    assert sum(len(agent.calls) for agent in agents) - before == calls[1].total() - finished
    git(folder, "fsck", "--strict")
    assert cli("verify", folder.name).code == 0


def test_a_full_disk_says_so_and_harms_nothing(review, cli, agent):
    folder = review(
        **CONFIRMED_FIX | {"i1": ["<<EXIT 1>>", fix() + " ".join(map(str, range(30_000)))]}
    ).folder
    commits = git(folder, "log")
    with start_drafthouse(
        "resume",
        "last",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    ) as process:
        _, err = process.communicate()
    assert (process.returncode, "no room left" in err, "Traceback" in err, git(folder, "log")) == (
        4,
        True,
        False,
        commits,
    )
    git(folder, "fsck", "--strict")
    assert (cli("resume", "last", "--json").outcome, cli("verify", "last").code) == ("clean", 0)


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
        assert (process.returncode in (2, 4), str(home) in err, "writ" in err) == (
            True,
            True,
            True,
        ), (arguments, err)
        assert "internal error" not in err
    for arguments in (["list"], ["export", "last"], ["verify", "last"]):
        with start_drafthouse(*arguments, preexec_fn=bound_by_permissions) as process:
            _, err = process.communicate()
        assert process.returncode == 0, err
    for path, mode in modes.items():
        path.chmod(mode)
    assert (spec.read_text(), cli("resume", folder.name, "--json").outcome) == (SPEC, "clean")


def test_a_stale_lock_is_no_obstacle(review, cli):
    folder = review(**CONFIRMED_FIX | {"i1": ["<<EXIT 1>>", fix()]}).folder
    (folder / ".git/drafthouse.lock").write_text("drafthouse process 1")
    for name in ("refs/heads/main.lock", "index.lock"):
        (folder / ".git" / name).touch()
        os.utime(folder / ".git" / name, (0, 0))
    assert (cli("resume", "last", "--json").outcome, cli("verify", "last").code) == ("clean", 0)


@pytest.mark.parametrize("how", ["checkout", "edit"])
def test_a_checkout_or_a_stray_edit_in_the_folder_is_pointed_out_and_left_alone(review, cli, how):
    folder = review(**CONFIRMED_FIX | {"i1": ["<<EXIT 1>>", fix()]}).folder
    git(folder, "checkout", "-q", "main~2") if how == "checkout" else (
        folder / "spec.md"
    ).write_text("Mine.")
    result = cli("resume", "last")
    assert (result.code, (folder / "spec.md").read_text()) == (
        0,
        SPEC if how == "checkout" else "Mine.",
    )
    assert "are not up to date" in result.out


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a\n" * 2_000_000, "limit is 200,000"),
        ("# a\n" * 100_000, "limit is 10,000"),
        (">" * 1_000_000 + " a", "more than 40 deep"),
        ("".join(f"{'  ' * n}- a\n" for n in range(1000)), "line 41"),
        ("a" * 6_000_000, "5 MB"),
    ],
    ids=["lines", "headings", "quotes", "lists", "bytes"],
)
def test_a_spec_past_a_limit_is_refused_under_a_cap_on_memory_and_time(spec, home, text, says):
    spec.write_text(text)
    with start_drafthouse(spec, preexec_fn=capped) as process:
        _, err = process.communicate()
    assert (process.returncode, says in err, home.exists()) == (2, True, False), err


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (point() * 20_000, "new points, and the limit is 200"),
        (
            point() + fix(find=None) + "".join(edit(n, "b") for n in range(2000)),
            "edits, and the limit is 1,000",
        ),
        ("a" * 5_000_000, "4,000,000 characters"),
        ('{"points": ' + "[" * 1_000_000, "could not be read"),
    ],
    ids=["points", "edits", "length", "nesting"],
)
def test_a_reply_past_a_limit_fails_its_turn_under_the_same_cap(spec, agent, reply, says):
    agent.says(r1=reply)
    with start_drafthouse(spec, "--reviewer", agent.name, "--json", preexec_fn=capped) as process:
        out, err = process.communicate()
    assert (process.returncode, says in json.loads(out)["reason"]) == (4, True), err


def test_nesting_up_to_the_limit_loses_no_text(spec, review):
    spec.write_text("".join(f"{'  ' * n}- level {n}\n" for n in range(40)))
    assert review(r1=APPROVE).outcome == "clean"
    rows = MarkdownRenderer(Palette(load_theme("dark"))).render(spec.read_text(), 200)
    assert "level 39" in text_of(rows[-1])


def test_a_review_stored_in_format_1_opens_whole_and_goes_on(cli, home):
    """Never remake this fixture: every later version must open it as it is."""
    fixtures = ROOT / "tests/fixtures"
    folder = home / "reviews/payments-000001"
    folder.parent.mkdir(parents=True)
    git(folder.parent, "clone", "-q", "--branch", "main", fixtures / "format-1.bundle", folder.name)

    def contains(now, then):
        if isinstance(then, dict):
            return all(contains(now[key], value) for key, value in then.items())
        return (
            len(now) == len(then) and all(map(contains, now, then))
            if isinstance(then, list)
            else now == then
        )

    shown = cli("show", "last", "--json")
    assert (
        contains(shown.json, json.loads((fixtures / "format-1.json").read_text())),
        shown.json["warnings"],
    ) == (
        True,
        ["Round 2, reviewer 2 (security): there is no point R9-09"],
    )
    assert {
        "ruling_inherited",
        "issues_linked",
        "recommendation",
        "fix_reverted",
        "fixes_applied",
    } <= {e["event"] for e in shown.events()}
    for command in (
        ["export", "last", "--format", "sarif"],
        ["decide", "last", "R1-01", "--defer"],
        ["verify", "last"],
    ):
        assert cli(*command).code == 0
