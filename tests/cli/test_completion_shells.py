"""Completion works in bash, zsh and fish. A test of zsh or fish is skipped without that shell."""

import os
import shutil
import subprocess

import pytest

SHELLS = {name: shutil.which(name) for name in ("zsh", "fish")}


def run_shell(name, *arguments):
    """Run zsh or fish, or skip the test if that shell is not installed."""
    if SHELLS[name] is None:
        pytest.skip(f"{name} is not installed")
    environment = {**os.environ, "PATH": os.defpath}
    return subprocess.run(
        [SHELLS[name], *arguments], env=environment, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("shell", SHELLS)
def test_the_command_that_lists_ids_stands_outside_shtabs_quotes(cli, shell):
    (line,) = [line for line in cli("completion", shell).out.splitlines() if "/reviews" in line]
    assert line.removeprefix("function ").startswith("_drafthouse_ids")


@pytest.mark.parametrize("shell", SHELLS)
def test_the_script_has_no_syntax_error(cli, tmp_path, shell):
    (tmp_path / "script").write_text(cli("completion", shell).out)
    result = run_shell(shell, "-n", "script")
    assert result.returncode == 0
    assert result.stderr == ""


def test_fish_offers_the_ids_of_reviews(cli, tmp_path, home):
    (home / "reviews" / "design-abc123").mkdir(parents=True)
    (tmp_path / "script").write_text(cli("completion", "fish").out)

    def offered(typed):
        command = f"source script; complete -C 'drafthouse {typed}'"
        lines = run_shell("fish", "--no-config", "-c", command).stdout.splitlines()
        return [line.split("\t")[0] for line in lines]

    assert offered("delete ") == ["last", "design-abc123"]
    assert {"last", "design-abc123", "script"} <= set(offered("open "))


BASH = shutil.which("bash")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("exp", "export"),
        ("show de", "design-"),
        ("del", "delete"),
        ("delete de", "design-"),
        ("recheck de", "design-"),
        ("recheck last --a", "--at"),
        ("open design-", "design-"),
        ("open design.", "design.md"),
        ("list --j", "--json"),
        ("export last --format s", "sarif"),
        ("review --fail", "--fail-on"),
    ],
)
def test_bash_completes_commands_flags_and_ids(review, cli, tmp_path, typed, offered):
    review(r1="SIGNAL: APPROVED")
    (tmp_path / "completion").write_text(cli("completion", "bash").out)
    position = len(typed.split())
    words = f"COMP_WORDS=(drafthouse {typed}); COMP_CWORD={position}"
    script = f'. ./completion; {words}; _shtab_drafthouse; echo "$COMPREPLY"'
    environment = {**os.environ, "PATH": os.defpath}
    printed = subprocess.check_output([BASH, "-c", script], env=environment, text=True)
    assert printed.startswith(offered)
