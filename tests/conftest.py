"""Holds the fixtures that every test can use, and isolates each test from the machine."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from drafthouse_tui.agents import router
from tests.support.agents import Seats
from tests.support.designs import DOCUMENTS, write_files
from tests.support.github import github  # noqa: F401
from tests.support.model_server import ModelServer
from tests.support.pull_requests import pull  # noqa: F401
from tests.support.reviews import SPEC, Agent, Cli

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SCRIPTED_AGENT = Path(__file__).parent / "support" / "scripted_agent.py"
KEPT_VARIABLES = ("TMPDIR", "PYTEST_", "PYTHONPYCACHEPREFIX", "DRAFTHOUSE_TEST_")
# The only programs on a test's PATH.
PROGRAMS = {
    name: shutil.which(name)
    for name in ("cat", "env", "false", "git", "printf", "sh", "sleep", "yes")
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Return DraftHouse's home folder, not yet made, in an environment of the test's own.

    No test sees the developer's keys, logins, agent CLIs, proxies or git configuration.
    """
    for name in list(os.environ):
        if not name.startswith(KEPT_VARIABLES):
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "bin").mkdir()
    for name, path in PROGRAMS.items():
        (tmp_path / "bin" / name).symlink_to(path)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(router, "BACKOFF_SECONDS", (0.01, 0.01))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home" / ".drafthouse"


@dataclass
class Clock:
    """Moves on by a set time whenever it is read, however fast or slow the machine is."""

    seconds_a_key: float = 10
    now: float = 0

    def __call__(self):
        self.now += self.seconds_a_key
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Make each key of the decision dialog come long after the last, unless a test changes it."""
    clock = Clock()
    monkeypatch.setattr("drafthouse_tui.tui.deciding.key_guard.monotonic", clock)
    return clock


@pytest.fixture(autouse=True)
def reading_clock(monkeypatch):
    """Stop the clock by which the spec moves on, so that where it stands never depends on speed."""
    clock = SimpleNamespace(now=0)
    stand_in = SimpleNamespace(monotonic=lambda: clock.now)
    monkeypatch.setattr("drafthouse_tui.tui.following.guide.time", stand_in)
    return clock


@pytest.fixture
def spec(tmp_path):
    """Return the path of a file that holds the small spec about payments."""
    path = tmp_path / "design.md"
    path.write_text(SPEC)
    return path


@pytest.fixture
def new_agent(tmp_path):
    """Return a function that makes a scripted agent from a name and its replies."""

    def make(name, **replies):
        folder = tmp_path / name
        folder.mkdir()
        command = shlex.join([sys.executable, "-S", str(SCRIPTED_AGENT), str(folder)])
        agent = Agent(folder, f"command:{command}")
        agent.says(**replies)
        return agent

    return make


@pytest.fixture
def agent(new_agent):
    """Return a scripted agent that has no replies yet."""
    return new_agent("agent")


@pytest.fixture
def cli(capsys):
    """Return a function that runs `drafthouse` in this process."""
    return Cli(capsys)


@pytest.fixture
def review(cli, spec, agent):
    """Return a function that runs a whole headless review of `spec` with `agent`.

    Replies are named by role and round: r1, i1, r2 and so on.
    """

    def run(*flags, **replies):
        agent.says(**replies)
        return cli("review", spec, "--reviewer", agent.name, "--json", *flags)

    return run


@pytest.fixture
def folder(tmp_path):
    """Return the path of a folder that holds the small design of three documents."""
    return write_files(tmp_path / "sending", DOCUMENTS)


@pytest.fixture
def review_folder(cli, folder, agent):
    """Return a function that does as `review` does, for the design in `folder`."""

    def run(*flags, **replies):
        agent.says(**replies)
        return cli("review", folder, "--reviewer", agent.name, "--json", *flags)

    return run


@pytest.fixture
def server():
    """Run a model server on the loopback address for the length of the test."""
    with ModelServer() as running:
        yield running
    assert not running.complaints, "the vendor would have refused a request"


@pytest.fixture
def seats(cli, spec, server, home, monkeypatch):
    """Return a way to review `spec` through any backend, with `server` as its model."""
    return Seats(cli, spec, server, home, monkeypatch)


@pytest.fixture
def shared():
    """Return the folder beside the checkout that holds the corpus, or skip the test."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip(
            "the corpus of other people's documents is not beside this checkout, in ../shared"
        )
    return folder
