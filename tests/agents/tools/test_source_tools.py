"""The source tools let an agent read a project's code, and none of its secrets."""

import pytest

from drafthouse_tui.agents.tools.source import Source, SourceError
from tests.support.agents import write
from tests.support.reviews import git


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
    for pattern in ("", "src", "**/*.py"):
        assert source.list_source(pattern) == "src/pay.py"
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
