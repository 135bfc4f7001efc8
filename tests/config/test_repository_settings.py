"""A repository's settings rank between the flags and the config, and cannot spend or share more."""

import pytest

from tests.support.agents import write
from tests.support.records import setup_of
from tests.support.reviews import SPEC, git


@pytest.fixture
def project(tmp_path):
    """Give a git repository that holds the spec as docs/design.md."""
    root = tmp_path / "project"
    write(root / "docs/design.md", SPEC)
    git(root, "init", "--quiet")
    return root


def test_what_a_repository_sets_and_what_goes_with_the_spec_is_announced(seats, project):
    write(project / ".drafthouse.toml", 'fail_on = "high"\ncontext = ["api.md"]')
    write(project / "api.md", "The API.")
    said = seats.cli(project / "docs/design.md", "--reviewer", "openai", "--estimate").out
    assert "fail_on = high" in said
    assert "Sent with the spec: api.md." in said


def test_flags_come_before_the_repository_and_it_before_the_config(seats, project):
    seats.configure('rounds = 5\nfail_on = "low"\nbrief = "Mine."\nbudget = 9')
    write(
        project / ".drafthouse.toml",
        'rounds = 4\nfail_on = "high"\nbudget = 2\ncontext = ["api.md"]\nsource = "docs"',
    )
    write(project / "api.md", "The API.")
    setup = setup_of(seats.cli(project / "docs/design.md", "--rounds", 7, "--json"))
    assert setup["rounds"] == 7
    assert setup["fail_on"] == "HIGH"
    assert setup["brief"] == "Mine."
    assert setup["budget_usd"] == 2
    assert setup["context"] == [["api.md", "The API."]]
    assert setup["source"] == str(project / "docs")


@pytest.mark.parametrize(
    "text",
    [
        'reviewer = "command:false"',
        '[agents.rules]\nbackend = "command"\ncommand = "false"',
        "[prices.m]\ninput = 0\noutput = 0",
        "rounds = 50",
        "budget = 500",
        'context = ["../design.md"]',
        'context = ["link.md"]',
        'context = [".env"]',
        'context = [".git/config"]',
        'context = ["private/creds.yaml"]',
        'source = "private"',
        f'source = "{"x" * 300}"',
        'source = "~"',
        'source = ".."',
    ],
)
def test_a_strangers_repository_can_not_spend_or_share_more(seats, project, spec, text):
    seats.configure("budget = 5")
    (project / "link.md").symlink_to(spec)
    write(project / ".env", "A=b")
    write(project / ".gitignore", "private/")
    write(project / "private/creds.yaml", "password: hunter2")
    plain = setup_of(seats.cli(project / "docs/design.md", "--json"))
    write(project / ".drafthouse.toml", text)
    result = seats.cli(project / "docs/design.md", "--json")
    assert setup_of(result) == plain
    assert "Ignored '" in result.err


def test_the_source_is_the_repository_but_never_a_home_kept_in_git(cli, project, home):
    assert setup_of(cli(project / "docs/design.md", "--json"))["source"] == str(project)
    assert setup_of(cli(project / "docs/design.md", "--source", "none", "--json"))["source"] is None
    git(home.parent, "init", "--quiet")
    assert setup_of(cli(write(home.parent / "notes/design.md", SPEC), "--json"))["source"] is None
