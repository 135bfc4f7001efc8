"""The command starts, knows its version, and imports only what it needs."""

import subprocess
import sys

import pytest

from drafthouse_tui import __version__


def test_version(cli):
    assert cli("--version").out == f"drafthouse {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["list"], {"textual", "anthropic", "openai"}),
        (["design.md", "--json"], {"textual", "anthropic", "openai"}),
        ([], {"pydantic"}),
    ],
)
def test_heavy_imports_wait_until_they_are_needed(spec, arguments, unwanted):
    script = "import sys; from drafthouse_tui.cli.main import main; main(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    ).stdout
    assert unwanted.isdisjoint(loaded.splitlines()[-1].split())
