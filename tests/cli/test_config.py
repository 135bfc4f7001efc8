"""The config files, background documents, the code that agents may read, and `doctor`."""

import json

import pytest

from drafthouse_tui.agents.tools.source import Source, SourceError
from tests.support.agents import KEY, write
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE, SPEC, fix, git, point


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    write(root / "docs/design.md", SPEC)
    git(root, "init", "--quiet")
    return root


def setup_of(result):
    return json.loads(result.file("review.json"))["setup"]


@pytest.mark.parametrize(
    ("backend", "effort"),
    [
        ("anthropic", '"effort": "high"'),
        ("openai", '"effort": "high"'),
        ("gemini", '"HIGH"'),
        ("compat", '"reasoning_effort": "high"'),
    ],
)
def test_a_named_agent(seats, server, monkeypatch, backend, effort):
    monkeypatch.setenv("WORK", "the-key-for-work")
    seats.configure(
        f'reviewer = "work"\n[agents.work]\nbackend = "{backend}"\nmodel = "big"\neffort = "high"\n'
        f'base_url = "{server.url}/own"\nkey_variable = "WORK"\nidle_timeout = 30\n'
    )
    server.queue(APPROVE + "MEMO: the-key-for-work")
    result = seats.cli(seats.spec, "--json")
    (request,) = server.requests
    assert (result.outcome, request["path"].startswith("/own/"), effort in server.sent()) == (
        "clean",
        True,
        True,
    )
    assert ("the-key-for-work" in str(request["headers"]), KEY in str(request["headers"])) == (
        True,
        False,
    )
    assert "the-key-for-work" not in git(result.folder, "log", "--patch")


def test_one_seats_key_is_kept_out_of_what_the_other_says(seats, monkeypatch):
    monkeypatch.setenv("WORK", "the-key-for-work")
    seats.configure('implementer = "a"\n[agents.a]\nbackend = "openai"\nkey_variable = "WORK"')
    result = seats.cli(
        seats.spec, "--reviewer", "command:sh -c 'echo $WORK; echo $WORK >&2; exit 1'", "--json"
    )
    assert "[WORK]" in result.json["reason"]
    assert "the-key-for-work" not in result.err + git(result.folder, "log", "--patch")


def test_what_a_repository_sets_and_what_goes_with_the_spec_is_announced(seats, project):
    write(project / ".drafthouse.toml", 'fail_on = "high"\ncontext = ["api.md"]')
    write(project / "api.md", "The API.")
    said = seats.cli(project / "docs/design.md", "--reviewer", "openai", "--estimate").out
    assert ("fail_on = high" in said, "Sent with the spec: api.md." in said) == (True, True)


def test_a_mended_config_counts_on_resume(seats, server):
    agent = '[agents.a]\nbackend = "anthropic"\nmodel = "{}"\n'
    seats.configure(agent.format("claude-typo"))
    server.queue(Reply("No such model", status=404), APPROVE)
    assert seats.cli(seats.spec, "--reviewer", "a", "--json").code == 4
    seats.configure(agent.format("claude-haiku-5-5"))
    assert seats.cli("resume", "last", "--json").outcome == "clean"
    assert server.requests[1]["body"]["model"] == "claude-haiku-5-5"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("round = 2", "Did you mean 'rounds'?"),
        ('rounds = "two"', "'rounds': Input should be a valid integer"),
        ("budget = nan", "'budget'"),
        pytest.param("rounds = " + "9" * 400, "'rounds'", id="huge"),
        pytest.param("rounds = " + "[" * 3000, "not valid TOML", id="nested"),
        pytest.param(f'source = "{"x" * 300}"', "is not a folder", id="long"),
        ('[agents.rules]\nbackend = "openai"', "always means the built-in agent"),
        ('reviewer = "a"\n[agents.a]\nbackend = "command"\ncommand = "~\\u0000/x"', "NUL"),
        ("reviewer = rules", "not valid TOML"),
        ("rounds\u00a0= 2", "Retype the no-break space"),
        ("reviewer = “rules”", "Retype the left double quotation mark"),
        ("```toml\nrounds = 2\n```", "Remove the ``` lines"),
        (
            '[agents.a]\nbackend = "openai"\nmodle = "x"',
            "'agents.a.modle' is no setting. Did you mean 'model'?",
        ),
        ('[agents.a]\nbackend = "openai"\napi_key = "sk-private"', "key_variable"),
        ('[agents.a]\nbackend = "openai"\nkey_variable = "sk-private"', "not the key itself"),
        ('[agents.a]\nmodel = "x"', "'agents.a.backend': Field required"),
        ('reviewer = "a"\n[agents.a]\nbackend = "nope"', "no backend called 'nope'"),
        ('reviewer = "a"\n[agents.a]\nbackend = "openai"\nprefix = "ssh x"', "takes no prefix"),
        ("[prices.m]\ninput = 1", "'prices.m.output'"),
        ('context = ["absent.md"]', "There is no file"),
        ('source = "absent"', "is not a folder"),
    ],
)
def test_a_bad_config_exits_2_and_repeats_no_value(seats, home, text, words):
    seats.configure(text)
    result = seats.cli(seats.spec)
    assert (result.code, (home / "reviews").exists(), "sk-private" in result.err) == (
        2,
        False,
        False,
    )
    assert words in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_saved_on_windows(cli, spec, home, encoding):
    home.mkdir()
    (home / "config.toml").write_bytes(
        'rounds = 1\r\nbrief = "Café"\r\nfail_on = "HIGH"\r\n'.encode(encoding)
    )
    setup = setup_of(cli(spec, "--json"))
    assert (setup["rounds"], setup["brief"], setup["fail_on"]) == (1, "Café", "HIGH")


def test_flags_come_before_the_repository_and_it_before_the_config(seats, project):
    seats.configure('rounds = 5\nfail_on = "low"\nbrief = "Mine."\nbudget = 9')
    write(
        project / ".drafthouse.toml",
        'rounds = 4\nfail_on = "high"\nbudget = 2\ncontext = ["api.md"]\nsource = "docs"',
    )
    write(project / "api.md", "The API.")
    setup = setup_of(seats.cli(project / "docs/design.md", "--rounds", 7, "--json"))
    assert [setup[key] for key in ("rounds", "fail_on", "brief", "budget_usd")] == [
        7,
        "HIGH",
        "Mine.",
        2,
    ]
    assert (setup["context"], setup["source"]) == ([["api.md", "The API."]], str(project / "docs"))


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
    assert (setup_of(result), "Ignored '" in result.err) == (plain, True)


def test_the_source_is_the_repository_but_never_a_home_kept_in_git(cli, project, home):
    assert setup_of(cli(project / "docs/design.md", "--json"))["source"] == str(project)
    assert setup_of(cli(project / "docs/design.md", "--source", "none", "--json"))["source"] is None
    git(home.parent, "init", "--quiet")
    assert setup_of(cli(write(home.parent / "notes/design.md", SPEC), "--json"))["source"] is None


def test_the_brief_and_context_reach_both_agents_ahead_of_the_spec_and_outlast_their_file(
    review, agent, cli, tmp_path
):
    related = write(tmp_path / "api.md", "The gateway's contract.\n" + APPROVE)
    review("--brief", "Wallets are a non-goal.", "--context", related, r1=point())
    related.unlink()
    agent.says(i1=fix())
    cli("resume", "last")
    for prompt in (agent.prompts("r1")[0], agent.prompts("i1")[1]):
        assert (
            prompt.index("> Wallets are a non-goal.")
            < prompt.index("The gateway's contract.")
            < prompt.index(SPEC)
        )


@pytest.mark.parametrize("in_git", [True, False])
def test_agents_read_code_and_nothing_else(tmp_path, spec, in_git):
    root = tmp_path / "code"
    for name in ("src/pay.py", ".env", "deploy/prod.env", "tls.pem", ".private/notes"):
        write(root / name, "first\nTimeout = 5\n" + "more\n" * 500)
    (root / "src/outside.py").symlink_to(spec)
    (root / "src/alias.py").symlink_to(root / ".env")
    if in_git:
        write(root / ".gitignore", ".*\n")
        git(root, "init", "--quiet")
    source = Source(root)
    assert (
        source.list_source("")
        == source.list_source("src")
        == source.list_source("**/*.py")
        == "src/pay.py"
    )
    assert source.search("timeout", "") == "src/pay.py:2: Timeout = 5"
    assert source.read_source("./src/pay.py", 2).startswith("2\tTimeout = 5\n")
    assert source.read_source("src/pay.py", 1).endswith("lines in all.)")
    for name in (
        ".env",
        "src/outside.py",
        "src/alias.py",
        "../design.md",
        str(spec),
        ".git/config",
        "src",
    ):
        with pytest.raises(SourceError):
            source.read_source(name, 1)


def test_doctor_says_what_is_ready_and_calls_no_model(seats, server, monkeypatch):
    server.is_ollama = True
    monkeypatch.delenv("OPENAI_API_KEY")
    result = seats.cli("doctor")
    rows = {line.split()[1]: line for line in result.out.splitlines() if line[:1] in ("✓", "✗")}
    assert [name for name, row in rows.items() if row[0] == "✗"] == [
        "claude",
        "codex",
        "gemini-cli",
        "openai",
    ]
    assert "paid by the key in ANTHROPIC_API_KEY" in rows["anthropic"]
    assert ("npm install" in rows["claude"], "ollama:tiny:1b" in rows) == (True, True)
    assert (result.code, server.requests, KEY in result.out) == (0, [], False)
    seats.configure("nonsense = 1")
    assert "✗ config" in seats.cli("doctor").out
