"""A signal ends a headless review so that it can be resumed, but nohup is respected."""

import json
import signal

import pytest

from tests.support.child_process import start_drafthouse
from tests.support.debates import RESOLVE
from tests.support.reviews import fix, is_alive, point, wait_for


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_review_goes_on_after_a_signal(cli, spec, agent, number):
    agent.says(r1=point(), i1=["### R1-01: FIX<<WAIT never>>", fix()], r2=RESOLVE)
    with start_drafthouse(spec, "--reviewer", agent.name, "--json") as process:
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


def ignore_hang_ups():
    """Do in a child what nohup does before it starts a command."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)


def test_under_nohup_a_hang_up_does_not_stop_the_review(spec, agent):
    agent.says(r1=point(), i1="<<WAIT go>>" + fix(), r2=RESOLVE)
    arguments = [spec, "--reviewer", agent.name, "--json"]
    with start_drafthouse(*arguments, preexec_fn=ignore_hang_ups) as process:
        wait_for(lambda: agent.prompts("i1"))
        process.send_signal(signal.SIGHUP)
        agent.release("go")
        out, err = process.communicate()
    assert process.returncode == 0, err
    assert json.loads(out)["outcome"] == "clean"
    assert agent.calls == ["r1", "i1", "r2"]
