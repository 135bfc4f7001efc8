"""The installed command in a real pseudo-terminal."""

import base64
import re
import signal
import subprocess
import sys
import zipfile
from contextlib import closing

import pexpect
import pytest

from tests.support.reviews import ROOT, SPEC, answer, escalate, fix, is_alive, point, wait_for
from tests.support.screen import REFUNDS, configure, script
from tests.support.terminal import Terminal


def test_the_wheel_runs_a_review_outside_the_checkout(tmp_path, cli):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    where = [sys.executable, "-c", "import drafthouse_tui; print(drafthouse_tui.__file__)"]
    assert str(tmp_path) in subprocess.check_output(
        where, env={"PYTHONPATH": str(tmp_path / "site")}, text=True
    )
    with closing(
        Terminal(ROOT / "examples/payments.md", PYTHONPATH=str(tmp_path / "site"))
    ) as terminal:
        terminal.sees("No agent with a model was found")
        terminal.process.send("\r")
        terminal.sees("NEEDS YOUR DECISION")
        terminal.process.send("ne")
        terminal.sees("Your decision")
        terminal.process.send("1")
        terminal.sees("2 of 3")
        terminal.process.send("\x1b")
        terminal.sees("R1-01 resolved")
        code, printed = terminal.quit()
    assert (code, "needs_human" in printed) == (0, True)
    assert "TODO" not in cli("show", "last", "--json").file("spec.md")
    with closing(Terminal("demo", PYTHONPATH=str(tmp_path / "site"))) as terminal:
        terminal.sees("A dropped connection")


def test_no_escape_sequence_in_a_spec_or_a_reply_reaches_the_terminal(spec, agent):
    attack = "\x1b]0;owned\x1b\\\x1b[?1049l\x9b31m"
    spec.write_text(f"{attack}\n\n{SPEC}")
    agent.says(r1=point(f"Title {attack}") + attack)
    with closing(Terminal(spec, "--reviewer", agent.name, "--rounds", 0)) as terminal:
        terminal.sees("UNRESOLVED")
        _, printed = terminal.quit()
    everything = terminal.received.decode(errors="replace") + printed
    assert ("\x1b]0;owned" in everything, "\x9b" in everything, "␛]0;owned" in printed) == (
        False,
        False,
        True,
    )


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


def test_a_half_typed_ruling_is_back_after_a_kill(spec, agent, cli):
    agent.says(r1=point(), i1=escalate(), i2=escalate())
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("NEEDS YOUR DECISION")
        # In one burst, as over a slow link: no letter of it may be taken for a ruling.
        terminal.process.send("ewRefund if it fi")
        terminal.sees("Refund if it fi")
        folder = cli("show", "last", "--json").folder
        wait_for(lambda: "it fi" in (folder / ".git/drafthouse-drafts.json").read_text())
        terminal.process.kill(signal.SIGKILL)
    with closing(Terminal("resume", "last")) as terminal:
        terminal.sees("your ruling on R1-01")
        terminal.process.send("ewts\r")
        terminal.sees("R1-01 ruled: fix")
    assert [event["text"] for event in cli("show", "last", "--json").events("ruling")] == [
        "Refund if it fits"
    ]


@pytest.mark.parametrize(("focus", "calls"), [("\x1b[O", 1), ("\x1b[I", 0)])
def test_a_flag_calls_an_absent_person_once_and_the_badge_stays(
    spec, agent, home, tmp_path, focus, calls
):
    configure(
        home, f'hook = "{script(tmp_path / "hook", f"echo $DRAFTHOUSE_EVENT >> {tmp_path}/heard")}"'
    )
    agent.says(
        r1=point() + REFUNDS, i1="Wait<<WAIT go>>\n" + fix() + escalate("R1-02"), r2=escalate()
    )
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("Wait")
        terminal.process.send(f"z{focus}")
        terminal.sees("z shows all")
        agent.release("go")
        terminal.sees("NEEDS YOUR DECISION")
        terminal.sees("needs your decision on 2 points")
        assert (terminal.received.count(b"\x1b]9;"), terminal.received.count(b"\a\x1b]9;")) == (
            calls,
            calls,
        )
        assert terminal.screen.title == f"⚑ 2 need you · {tmp_path.name}/design.md · DraftHouse"
        wait_for(
            lambda: (
                (tmp_path / "heard").exists() and len((tmp_path / "heard").read_text().split()) == 2
            )
        )
        assert "\x1b[23;0t" in terminal.quit()[1]
    assert sorted((tmp_path / "heard").read_text().split()) == ["ended", "needs_you"]


def test_an_editor_with_arguments_gets_the_terminal_at_the_points_line(spec, agent, cli, tmp_path):
    editor = script(tmp_path / "my editor", 'echo "given $1 $2"; read words; echo "$words" >> "$3"')
    agent.says(
        r1=REFUNDS + point(),
        i1=escalate() + fix("R1-02"),
        r2="<<WAIT go>>" + answer("R1-02", "RESOLVED"),
    )
    with closing(
        Terminal(spec, "--reviewer", agent.name, EDITOR=f"'{editor}' --quick")
    ) as terminal:
        terminal.sees("1 needs you")
        terminal.process.send("nE")
        terminal.sees("given --quick +9")
        agent.release("go")
        wait_for(lambda: cli("show", "last", "--json").outcome == "needs_human")
        terminal.process.send("A line of mine.\r")
        terminal.sees("edited the spec")
    result = cli("show", "last", "--json")
    assert (
        result.file("spec.md").endswith("A line of mine.\n"),
        result.events("spec_edited")[0]["role"],
    ) == (
        True,
        "person",
    )
    assert spec.read_text() == SPEC


def test_copy_goes_through_the_terminal_and_through_tmux(spec, agent, tmp_path):
    script(tmp_path / "bin/tmux", f'echo "$*" > {tmp_path}/arguments; cat > {tmp_path}/buffer')
    agent.says(r1=point("Título \x1b[2J"), i1=escalate())
    with closing(
        Terminal(spec, "--reviewer", agent.name, TMUX="1", SSH_CONNECTION="1")
    ) as terminal:
        terminal.sees("NEEDS YOUR DECISION")
        terminal.process.send("ny")
        terminal.sees("Copied R1-01")
    sent = base64.b64decode(re.search(rb"\x1b\]52;c;(.*?)\a", terminal.received)[1]).decode()
    assert (sent.startswith("# R1-01: Título ␛[2J"), sent == (tmp_path / "buffer").read_text()) == (
        True,
        True,
    )
    assert (tmp_path / "arguments").read_text() == "load-buffer -w -\n"


def test_with_no_color_nothing_is_coloured_and_a_diff_still_reads(spec, agent):
    agent.says(r1=point(), i1=fix(), r2=escalate())
    with closing(Terminal(spec, "--reviewer", agent.name, NO_COLOR="1")) as terminal:
        terminal.sees("NEEDS YOUR DECISION")
        for key, words in (
            ("e", "Your decision"),
            ("w", "keeping the draft"),
            ("\x1b", "hand off"),
            ("i", "CLEAN"),
        ):
            terminal.process.send(key)
            terminal.sees(words)
        terminal.process.send("d")
        terminal.sees("[-until the gateway answers-] {+at most 30 s+}")
    codes = {
        code
        for found in re.findall(rb"\x1b\[([\d;]*)m", terminal.received)
        for code in found.split(b";")
    }
    assert codes <= {b"", b"0", b"1", b"2", b"3", b"4", b"7", b"9", b"39", b"49"}


def test_the_first_frame_needs_no_engine(spec):
    probe = "import sys, drafthouse_tui.cli.on_screen, drafthouse_tui.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert {"pydantic", "watchfiles", "drafthouse_tui.store.record"}.isdisjoint(loaded)


@pytest.mark.parametrize(("setting", "frames"), [(None, 240), ("30", 30)])
def test_the_frame_rate_reaches_textual_and_the_persons_own_wins(monkeypatch, setting, frames):
    if setting:
        monkeypatch.setenv("TEXTUAL_FPS", setting)
    probe = (
        "from drafthouse_tui.cli.main import main; main([]); "
        "from textual.constants import MAX_FPS; print(f'{MAX_FPS} frames')"
    )
    with closing(pexpect.spawn(sys.executable, ["-c", probe], dimensions=(50, 180))) as process:
        process.expect("quit")
        process.send("q")
        process.expect(f"{frames} frames")


@pytest.mark.parametrize(
    ("flags", "config", "says"),
    [
        (["--reviewer", "nobody"], "", "no agent called"),
        ([], "[keys]\nask = 'q'", "both ask and quit"),
    ],
)
def test_bad_input_found_after_the_first_frame_still_exits_2_and_makes_no_review(
    spec, home, flags, config, says
):
    configure(home, config)
    with closing(Terminal(spec, *flags)) as terminal:
        terminal.process.expect(pexpect.EOF)
        assert (terminal.process.wait(), says in terminal.process.before.decode()) == (2, True)
    assert not (home / "reviews").exists()


def test_keys_typed_ahead_through_a_menu_reach_the_box_that_it_opens(spec, agent):
    agent.says(r1=point(), i1=escalate())
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("NEEDS YOUR DECISION")
        terminal.process.send(":steer\rquite brief\r")
        terminal.sees("For the next turn: quite brief")
        terminal.process.send("n\rcnice idea\r")
        terminal.sees("R1-01 commented")
        terminal.sees("▌  nice idea")
