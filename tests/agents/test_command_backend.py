"""Checks how a `command:` agent is started, and that it is stopped with all that it started."""

import json
import os

import pytest

from tests.support.agents import failure
from tests.support.child_process import start_drafthouse
from tests.support.reviews import (
    APPROVE,
    SPEC,
    is_alive,
    wait_for,
)


def test_a_command_has_no_shell_and_need_not_read_its_prompt(cli, spec, tmp_path):
    spec.write_text(SPEC + "word " * 100_000)
    result = cli(
        spec, "--reviewer", "command:printf '%s\\n' $HOME; 'SIGNAL: APPROVED' > out", "--json"
    )
    assert result.outcome == "clean"
    assert not (tmp_path / "out").exists()
    assert result.file("turns/001-round-1-reviewer.reply.md").startswith("$HOME;\n")


def test_a_command_runs_where_it_was_named_even_on_resume(cli, spec, tmp_path, monkeypatch):
    assert cli(spec, "--reviewer", "command:cat reply.md", "--json").code == 4
    (tmp_path / "reply.md").write_text(APPROVE)
    monkeypatch.chdir(tmp_path / "home")
    assert cli("resume", "last", "--json").outcome == "clean"


def test_a_command_behind_a_prefix_still_learns_its_role(seats, agent):
    agent.says(r1=APPROVE)
    command = json.dumps(agent.name.removeprefix("command:"))
    seats.configure(
        f'[agents.far]\nbackend = "command"\ncommand = {command}\n'
        f'prefix = "env -i PATH={os.environ["PATH"]}"'
    )
    assert seats.cli(seats.spec, "--reviewer", "far", "--json").outcome == "clean"


def test_what_a_command_leaves_running_is_ended(cli, spec, tmp_path):
    command = "command:sh -c 'sleep 90 & echo $! > pid; echo SIGNAL: APPROVED'"
    assert cli(spec, "--reviewer", command, "--json").outcome == "clean"
    wait_for(lambda: not is_alive((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("signal_name", ["HUP", "TERM", "INT"])
def test_a_signal_ends_the_whole_process_group_even_if_it_ignores_being_asked(
    spec, tmp_path, signal_name
):
    command = (
        f"command:sh -c 'trap \"\" TERM; sleep 90 & echo $! > pid; kill -{signal_name} $PPID; wait'"
    )
    with start_drafthouse(spec, "--reviewer", command) as process:
        process.communicate()
    assert process.returncode == 130
    wait_for(lambda: not is_alive((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("setting", "command", "kind"),
    [
        ("", "yes", "output_limit"),
        ("idle_timeout = 0.2", "sh -c 'echo one line; sleep 90'", "timeout"),
        ("timeout = 0.3", "sh -c 'while :; do echo more; sleep 0.05; done'", "timeout"),
    ],
)
def test_a_command_that_hangs_or_floods_is_stopped(seats, setting, command, kind):
    seats.configure(setting)
    assert failure(seats.cli(seats.spec, "--reviewer", f"command:{command}", "--json")) == kind
