"""`setup` adds only its own entries, says what it picked, and `--remove` leaves no trace."""

import json
import os
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
import tomli

from tests.support.agents import KEY, write
from tests.support.terminal import Terminal

CODEX_CONFIG = """\
# My settings
model = "gpt-6.3-astra"   # the usual one
developer_instructions = '''
[mcp_servers.drafthouse]
is only quoted here
'''

[mcp_servers.docs]
    command = 'npx'
    args = [
        ["nested"],
    ]
    env = { DOCS_TOKEN = "secret-of-the-person" }

[[hooks.Stop]]
[[hooks.Stop.hooks]]
type = "command"
command = "say done"

[projects."/home/me/café"]
trust_level = "trusted"
# The end
"""
SAVED_FORMS = {
    "plain": CODEX_CONFIG.encode(),
    "windows": CODEX_CONFIG.replace("\n", "\r\n").encode("utf-8-sig"),
    "no final newline": CODEX_CONFIG.rstrip().encode(),
    "blank lines at the end": f"{CODEX_CONFIG}\n\n".encode(),
    "only a blank line": b"\n",
    "empty": b"",
}
OTHER_SETTINGS = {
    ".claude/settings.json": '{\n\t"hooks": {"Stop": []},\n\t"model": "opus"\n}',
    ".claude/skills/mine/SKILL.md": "Mine.\n",
    ".claude.json": '{"mcpServers": {"docs": {"command": "npx"}}}',
    ".gemini/settings.json": '{\r\n    // Mine\r\n    "ui": {"theme": "ANSI"}\r\n}\r\n',
    ".codex/config.toml": CODEX_CONFIG,
}
HOSTS = ("claude", "codex", "gemini")


def everything_in(folder):
    """Return each file's bytes and mode, and each folder's mode, by path."""
    return {
        path: (path.is_file() and path.read_bytes(), path.lstat().st_mode)
        for path in folder.rglob("*")
    }


@pytest.fixture
def config():
    """Return the path of Codex's config, which is written."""
    return write(Path.home() / ".codex/config.toml", CODEX_CONFIG)


def claude_plugin():
    path = Path.home() / ".claude/skills/drafthouse/.claude-plugin/plugin.json"
    return json.loads(path.read_text())


def server_flags():
    arguments = claude_plugin()["mcpServers"]["drafthouse"]["args"]
    return arguments[arguments.index("mcp") + 1 :]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("settings", [{}, OTHER_SETTINGS], ids=["new", "used"])
def test_setup_is_idempotent_and_removal_leaves_all_as_it_was(cli, host, settings):
    for name, text in settings.items():
        write(Path.home() / name, text)
    if settings:
        (Path.home() / ".gemini/extensions").mkdir()
    before = everything_in(Path.home())

    preview = cli("setup", host, "--hook", "--dry-run")
    assert everything_in(Path.home()) == before
    done = cli("setup", host, "--hook")
    assert done.out.startswith(preview.out.partition("This was a dry run")[0])
    assert f" hook {host} --reviewer rules --budget 2" in done.out
    assert "secret-of-the-person" not in done.out
    installed = everything_in(Path.home())
    assert "Nothing to change" in cli("setup", host, "--hook").out
    assert everything_in(Path.home()) == installed

    cli("setup", host, "--budget", "5")
    files = [path for path in Path.home().rglob("*") if path.is_file()]
    assert not any(f" hook {host}" in path.read_text() for path in files)
    assert cli("setup", host, "--remove").code == 0
    assert everything_in(Path.home()) == before
    assert "Nothing to change" in cli("setup", host, "--remove").out


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_config_keeps_its_bytes_its_mode_and_its_link(cli, config, tmp_path, form):
    dotfile = tmp_path / "codex.toml"
    dotfile.write_bytes(SAVED_FORMS[form])
    dotfile.chmod(0o660)
    config.unlink()
    config.symlink_to(dotfile)

    cli("setup", "codex", "--hook")
    data = dotfile.read_bytes()
    assert data.startswith(SAVED_FORMS[form])
    assert data.count(b"\r\n") in (0, data.count(b"\n"))
    settings = tomllib.loads(data.decode("utf-8-sig"))
    assert "mcp" in settings["mcp_servers"]["drafthouse"]["args"]
    assert " hook codex" in settings["hooks"]["Stop"][-1]["hooks"][0]["command"]

    cli("setup", "codex", "--remove")
    assert dotfile.read_bytes() == SAVED_FORMS[form]
    assert (config.is_symlink(), dotfile.stat().st_mode & 0o777) == (True, 0o660)


def test_later_edits_outlast_another_setup_and_removal(cli, config):
    cli("setup", "codex", "--hook")
    approval = '\n[mcp_servers.drafthouse.tools.start_review]\napproval_mode = "approve"\n'
    later = '\n# Added later\n[[hooks.Stop]]\nhooks = [{ type = "command", command = "mine" }]\n'
    config.write_text(config.read_text().replace("usual", "best") + approval + later)
    notes = write(config.parent / "skills/drafthouse/notes.md", "Mine.")

    cli("setup", "codex", "--hook", "--budget", "0.00001")
    assert config.read_text().endswith(approval + later)
    assert config.read_text().count("0.00001") == 2
    cli("setup", "codex", "--remove")
    assert config.read_text() == CODEX_CONFIG.replace("usual", "best") + later
    assert list(notes.parent.iterdir()) == [notes]


def test_keys_that_the_person_adds_to_our_tables_outlast_another_setup(cli, config):
    cli("setup", "codex", "--hook", "--budget", "2")
    edited = config.read_text().replace(
        "env_vars = [", 'enabled = false  # For now\ntools = [\n  "a",\n]\nenv_vars = ["AA_KEY", '
    )
    edited = edited.replace("timeout = 86400", 'timeout = 600, statusMessage = "Mine"')
    config.write_text(edited)
    said = cli("setup", "codex", "--hook", "--budget", "3").out
    assert "turns our server off" in said
    assert config.read_text() == edited.replace('"2"', '"3"').replace("budget 2", "budget 3")


def test_a_config_in_toml_1_1_is_taken(cli, config):
    text = CODEX_CONFIG.replace('{ DOCS_TOKEN = "secret-of-the-person" }', '{\n  A = "1",\n}')
    config.write_text(text)
    assert cli("setup", "codex", "--hook").code == 0
    assert list(tomli.loads(config.read_text())["mcp_servers"]) == ["docs", "drafthouse"]
    cli("setup", "codex", "--remove")
    assert config.read_text() == text


@pytest.mark.parametrize("removed", [("claude", "codex"), ("codex", "claude")])
def test_two_hosts_whose_skills_are_one_folder_are_removed_apart(cli, config, removed):
    skills = Path.home() / ".claude/skills"
    skills.mkdir(parents=True)
    (config.parent / "skills").symlink_to(skills)
    before = everything_in(Path.home())
    for host in ("claude", "codex"):
        cli("setup", host, "--hook")
    first, second = removed
    cli("setup", first, "--remove")
    assert "Nothing to change" in cli("setup", second, "--hook").out
    cli("setup", second, "--remove")
    assert everything_in(Path.home()) == before


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_nothing_is_promised_while_hooks_are_off(cli, host, name, text):
    assert "Every finished plan" in cli("setup", host, "--hook", "--dry-run").out
    write(Path.home() / name, text)
    said = cli("setup", host, "--hook").out
    assert ("Every finished plan" in said, f"{name} turns all hooks off" in said) == (False, True)


def test_a_reviewers_command_names_the_same_files_in_every_project(cli, project, home):
    write(project / "review.sh", "#!/bin/sh\n").chmod(0o755)
    write(project / "style.txt", "Be brief.")
    cli("setup", "claude", "--reviewer", "command:./review.sh --style style.txt")
    assert server_flags()[1] == f"command:{project}/review.sh --style {project}/style.txt"
    write(home / "config.toml", 'reviewer = "command:./review.sh"')
    assert "Write its path in full" in cli("setup", "claude").err


def test_entries_that_another_tool_has_saved_again_are_found_or_named(cli, config):
    command = 'command = "python -P -m drafthouse_tui hook codex"'
    config.write_text(f"{CODEX_CONFIG}\n[[hooks.Stop]]\n\n[[hooks.Stop.hooks]]\n{command}\n")
    cli("setup", "codex", "--hook")
    assert config.read_text().count(" hook codex") == 1
    cli("setup", "codex", "--remove")
    assert config.read_text() == CODEX_CONFIG

    config.write_text(f"[hooks]\nStop = [{{ hooks = [{{ {command} }}] }}]\n")
    assert "by hand" in cli("setup", "codex", "--remove").err


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"model = astra\n", "line 1"),
        (CODEX_CONFIG.encode("utf-16"), "UTF-8"),
        (b'mcp_servers = { docs = { command = "npx" } }\n', "inline"),
        (b'[mcp_servers.drafthouse]\ncommand = "drafthouse"\n', "codex mcp remove drafthouse"),
    ],
)
def test_a_config_that_cannot_take_the_entries_is_named_and_left(cli, config, data, cause):
    config.write_bytes(data)
    before = everything_in(Path.home())
    result = cli("setup", "codex", "--reviewer", "rules")
    assert (result.code, "config.toml" in result.err, cause in result.err) == (2, True, True)
    cli("setup", "codex", "--remove")
    assert everything_in(Path.home()) == before


def test_a_skill_of_the_same_name_is_neither_replaced_nor_removed(cli):
    own = write(Path.home() / ".codex/skills/drafthouse/SKILL.md", "Mine.")
    assert "setup did not write" in cli("setup", "codex").err
    assert "Nothing to change" in cli("setup", "codex", "--remove").out
    assert own.read_text() == "Mine."


def test_a_write_that_fails_takes_back_those_before_it(cli):
    write(Path.home() / ".gemini/extensions/drafthouse/hooks", "A file, where a folder must go.")
    before = everything_in(Path.home())
    assert "Nothing was changed" in cli("setup", "gemini", "--hook").err
    assert everything_in(Path.home()) == before


@pytest.mark.parametrize(
    ("host", "variable"),
    [("claude", "CLAUDE_CONFIG_DIR"), ("codex", "CODEX_HOME"), ("gemini", "GEMINI_CLI_HOME")],
)
def test_a_host_that_keeps_its_settings_elsewhere(cli, tmp_path, monkeypatch, host, variable):
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere"))
    cli("setup", host)
    assert len(list(tmp_path.glob("elsewhere/**/SKILL.md"))) == 1
    assert everything_in(Path.home()) == {}
    cli("setup", host, "--remove")
    assert not (tmp_path / "elsewhere").exists()


def test_it_says_who_reviews_and_who_pays(cli, seats, agent):
    said = cli("setup", "claude").out
    assert "claude is not ready" in said
    assert "No model will read your plans" in said

    seats.configure('reviewer = "anthropic"\nbudget = 0.5\n')
    said = cli("setup", "claude").out
    assert "plans go to 127.0.0.1" in said
    assert "paid by the key in ANTHROPIC_API_KEY" in said
    assert server_flags() == ["--budget", "0.5"]

    seats.configure("")
    assert "is unknown, so only the rounds" in cli("setup", "claude", "--reviewer", agent.name).out
    assert server_flags() == ["--reviewer", agent.name, "--budget", "none"]
    refused = cli("setup", "claude", "--reviewer", agent.name, "--budget", "1")
    assert "The budget cannot hold" in refused.err
    assert "takes everything out" in cli("setup", "claude", "--remove", "--hook").err
    assert server_flags() == ["--reviewer", agent.name, "--budget", "none"]


@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_a_server_is_passed_keys_by_name_and_with_their_addresses(cli, seats, host):
    said = cli("setup", host, "--reviewer", "anthropic").out
    assert '"ANTHROPIC_API_KEY"' in said
    assert '"ANTHROPIC_BASE_URL"' in said
    assert KEY not in str(everything_in(Path.home()))


def test_the_command_needs_no_path_and_ignores_a_package_in_the_project(cli, project):
    cli("setup", "claude", "--hook")
    write(project / "drafthouse_tui/__init__.py", "raise SystemExit(2)")
    (hook,) = claude_plugin()["hooks"]["PreToolUse"][0]["hooks"]
    command = shlex.split(hook["command"])
    ran = subprocess.run(command, input=b"{}", capture_output=True, env={**os.environ, "PATH": ""})
    assert "given no cwd" in json.loads(ran.stdout)["systemMessage"]


def test_on_a_terminal_nothing_is_written_without_a_yes():
    terminal = Terminal("setup", "claude")
    terminal.sees("Make these changes?")
    terminal.process.sendline("")
    terminal.sees("Nothing was changed")
    terminal.close()
    assert everything_in(Path.home()) == {}
