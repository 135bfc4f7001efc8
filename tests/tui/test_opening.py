"""The panes answer keys while a review is still opening, and no key or position is lost."""

from contextlib import closing

import pexpect
import pytest

from tests.support.reviews import SPEC, commit_all, escalate, git, point, wait_for
from tests.support.screen import configure, script
from tests.support.terminal import Terminal

SHIFT_TAB = "\x1b[Z"
END = "\x1b[F"


@pytest.fixture
def committed_spec(spec):
    git(spec.parent, "init", "-q")
    commit_all(spec.parent, "First draft")
    return spec


@pytest.fixture
def let_git_run(tmp_path):
    """Hold up every git command, and so the opening of a review, until this is called."""
    gate = tmp_path / "gate"
    wrapper = tmp_path / "bin" / "git"
    real_git = wrapper.readlink()
    wrapper.unlink()
    script(wrapper, f'while [ ! -e {gate} ]; do sleep 0.05; done\nexec {real_git} "$@"')
    yield gate.touch
    gate.touch()


def test_the_whole_spec_can_be_read_meanwhile_and_stays_where_it_was(spec, agent, let_git_run):
    filler = "".join(f"Paragraph {number}.\n\n" for number in range(200))
    spec.write_text(f"{SPEC}\n{filler}The last words.\n")
    agent.says(r1=point(), i1=escalate())
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("Summary")
        terminal.process.send(SHIFT_TAB + END)
        terminal.sees("The last words.")
        let_git_run()
        terminal.sees("NEEDS YOUR DECISION")
        assert "Paragraph 195." in "\n".join(terminal.screen.display)
        terminal.process.send("\x1b[H")
        terminal.sees("Nothing else is planned.")


def test_other_keys_wait_for_the_review_in_order(spec, agent, let_git_run):
    agent.says(r1="<<WAIT never>>")
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("Opening…")
        # The q belongs to the note, although by itself it would quit. The last word is pasted.
        terminal.process.send("Nquite \x1b[200~brief\x1b[201~\r")
        let_git_run()
        terminal.sees("For the next turn: quite brief")


def test_a_key_typed_ahead_picks_no_agent(committed_spec, home, let_git_run):
    # With --since, git is asked about the spec before the picker opens.
    committed_spec.write_text(f"{SPEC}More.\n")
    with closing(Terminal(committed_spec, "--since", "HEAD")) as terminal:
        terminal.sees("Summary")
        terminal.process.send("\r")
        let_git_run()
        terminal.sees("No agent with a model was found")
        assert terminal.quit()[0] == 0
    assert not (home / "reviews").exists()


def test_a_narrow_screen_scrolls_meanwhile(spec, agent, let_git_run):
    spec.write_text(f"{SPEC}\n{SPEC}\nThe last words.\n")
    with closing(Terminal(spec, "--reviewer", agent.name, size=(80, 24))) as terminal:
        terminal.sees("Opening…")
        terminal.process.send(END)
        terminal.sees("The last words.")


def test_a_remapped_key_keeps_its_meaning_meanwhile(spec, agent, home, let_git_run):
    configure(home, '[keys]\nquit = "Q"\nnote = "q"')
    agent.says(r1="<<WAIT never>>")
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("Opening…")
        terminal.process.send("qBe brief\r")
        let_git_run()
        terminal.sees("For the next turn: Be brief")


def test_a_review_that_was_being_made_when_the_person_quit_is_named(spec, agent, home, let_git_run):
    with closing(Terminal(spec, "--reviewer", agent.name)) as terminal:
        terminal.sees("Opening…")
        wait_for(lambda: any(home.glob("reviews/.design-*")))
        terminal.process.send("q")
        terminal.process.expect_exact("\x1b[?1049l")
        let_git_run()
        terminal.process.expect(pexpect.EOF)
        assert "drafthouse resume design-" in terminal.process.before.decode()
    assert agent.calls == []
