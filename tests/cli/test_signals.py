"""A signal ends a headless review and its agent, and the review can be resumed."""

import json
import signal
import subprocess
import sys

import pytest

from tests.support.debates import RESOLVE
from tests.support.reviews import fix, is_alive, point, wait_for


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_review_goes_on_after_a_signal(cli, spec, agent, number):
    agent.says(r1=point(), i1=["### R1-01: FIX<<WAIT never>>", fix()], r2=RESOLVE)
    command = [sys.executable, "-m", "drafthouse_tui", spec, "--reviewer", agent.name, "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for(lambda: agent.prompts("i1"))
        process.send_signal(number)
        out, err = process.communicate()
    if number is signal.SIGKILL:
        agent.release("never")
    else:
        assert process.returncode == 130
        assert json.loads(out)["outcome"] == "incomplete"
        assert "Traceback" not in err
        assert "interrupted" in json.loads(out)["reason"]
    wait_for(lambda: not is_alive((agent.folder / "pid").read_text()))
    assert cli("resume", "last", "--json").outcome == "clean"
    assert agent.calls == ["r1", "i1", "i1", "r2"]
