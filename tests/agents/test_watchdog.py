"""An agent and its children end with DraftHouse, however that ends."""

import os
import shlex
import signal
import subprocess
import sys

import pytest

from drafthouse_tui.agents import watchdog
from tests.support.reviews import APPROVE, is_alive, wait_for
from tests.support.screen import script


@pytest.mark.parametrize("kill", [os.kill, os.killpg], ids=["alone", "with its group"])
def test_an_agent_that_ignores_term_and_its_child_end_after_a_kill(spec, tmp_path, kill):
    agent = script(tmp_path / "agent", "trap '' TERM\nsleep 100 &\necho $$ $! > pids\nwait")
    pids = tmp_path / "pids"
    command = [
        sys.executable,
        "-m",
        "drafthouse_tui",
        spec,
        "--reviewer",
        f"command:{shlex.quote(str(agent))}",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    ) as app:
        wait_for(lambda: pids.exists() and pids.read_text().endswith("\n"))
        started = pids.read_text().split()
        assert [is_alive(pid) for pid in started] == [True, True]
        kill(app.pid, signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, started)))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("#!/bin/sh\nexit 3\n", "exited with code 3"),
        ("#!/no/such/shell\n", "could not start: No such file"),
    ],
)
def test_a_failure_is_reported_as_the_agents_own_and_leaves_no_watchdog(
    cli, spec, tmp_path, monkeypatch, text, says
):
    watchdogs = []
    real_start = watchdog._start

    def start():
        watchdogs.append(real_start())
        return watchdogs[-1]

    monkeypatch.setattr(watchdog, "_start", start)
    script(tmp_path / "agent", "").write_text(text)
    assert says in cli(spec, "--reviewer", "command:./agent", "--json").json["reason"]
    assert {process.returncode for process in watchdogs} == {-signal.SIGKILL}


def test_an_agent_still_runs_where_no_watchdog_can(review, monkeypatch):
    monkeypatch.setattr(watchdog, "_start", lambda: None)
    assert review(r1=APPROVE).outcome == "clean"
