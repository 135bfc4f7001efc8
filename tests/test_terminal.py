"""The installed command in a real pseudo-terminal."""

import signal
import subprocess
import sys
import zipfile
from contextlib import closing

import pexpect
import pytest

from tests.support.reviews import ROOT, SPEC, is_alive, point, wait_for
from tests.support.terminal import Terminal


def test_the_wheel_runs_a_review_outside_the_checkout(tmp_path, cli):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    where = [sys.executable, "-c", "import drafthouse_tui; print(drafthouse_tui.__file__)"]
    assert str(tmp_path) in subprocess.check_output(where, env={"PYTHONPATH": str(tmp_path / "site")}, text=True)
    with closing(Terminal(ROOT / "examples/payments.md", PYTHONPATH=str(tmp_path / "site"))) as terminal:
        terminal.sees("No agent with a model was found")
        terminal.process.send("\r")
        terminal.sees("stopped: needs human")
        terminal.process.send("ne")
        terminal.sees("Your decision")
        terminal.process.send("1")
        terminal.sees("R1-01 resolved")
        code, printed = terminal.quit()
    assert (code, "needs_human" in printed) == (0, True)
    assert "TODO" not in cli("show", "last", "--json").file("spec.md")


def test_no_escape_sequence_in_a_spec_or_a_reply_reaches_the_terminal(spec, agent):
    attack = "\x1b]0;owned\x1b\\\x1b[?1049l\x9b31m"
    spec.write_text(f"{attack}\n\n{SPEC}")
    agent.says(r1=point(f"Title {attack}") + attack)
    with closing(Terminal(spec, "--reviewer", agent.name, "--rounds", 0)) as terminal:
        terminal.sees("stopped: unresolved")
        _, printed = terminal.quit()
    everything = terminal.received.decode(errors="replace") + printed
    assert ("\x1b]0;owned" in everything, "\x9b" in everything, "␛]0;owned" in printed) == (False, False, True)


@pytest.mark.parametrize("how", ["hang up", "terminate"])
def test_closing_the_terminal_ends_the_agent_and_keeps_the_review(spec, agent, cli, how):
    agent.says(r1="Half a reply<<WAIT never>>")
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("Half a reply")
        if how == "hang up":
            terminal.process.ptyproc.fileobj.close()
        else:
            terminal.process.kill(signal.SIGTERM)
            terminal.process.expect(pexpect.EOF)
        wait_for(lambda: not terminal.process.isalive())
    assert not is_alive((agent.folder / "pid").read_text())
    assert "interrupted" in cli("show", "last", "--json").json["reason"]
