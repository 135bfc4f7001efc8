"""The source tools let an agent read a project's code, and none of its secrets."""

import os

import pytest
from mcp import Client

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.server import server_of
from drafthouse_tui.agents.tools.source import Source, SourceError
from drafthouse_tui.agents.tools.toolbox import Toolbox
from tests.support.agents import write
from tests.support.reviews import commit_all, git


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


def make_repository(root):
    write(root / ".gitignore", "local.py\n.gitignore\n")
    write(root / "core.py", "shared\n")
    write(root / "local.py", "PASSWORD = 'hunter2'\n")
    (root / "alias.py").symlink_to("local.py")
    git(root, "init", "--quiet")
    commit_all(root, "Start")
    return root


def test_each_repository_inside_the_folder_says_what_it_ignores(tmp_path):
    outer = make_repository(tmp_path / "all/outer")
    make_repository(outer / "submodule")
    commit_all(outer, "Add a submodule")
    make_repository(outer / "untracked")
    inside = ["core.py", "submodule/core.py", "untracked/core.py"]
    assert Source(outer).names == inside
    assert Source(tmp_path / "all").names == [f"outer/{name}" for name in inside]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another owner")
def test_a_repository_of_another_owner_still_has_its_say(tmp_path):
    root = make_repository(tmp_path / "code")
    os.chown(root, 1234, 1234)
    assert Source(root).names == ["core.py"]


def test_nothing_is_shared_if_git_cannot_say_what_it_ignores(tmp_path):
    root = make_repository(tmp_path / "code")
    (root / ".git/index").write_text("damaged")
    assert Source(root).names == []


def test_a_line_that_is_cut_says_so(tmp_path):
    write(tmp_path / "code/long.py", "x" * 600)
    assert Source(tmp_path / "code").read_source("long.py", 1).endswith("(the line goes on)")


def test_long_lines_make_a_shorter_page_which_no_agent_cli_cuts(tmp_path):
    write(tmp_path / "code/words.txt", ("网关" * 100 + "\n") * 300)
    source = Source(tmp_path / "code")
    page = source.read_source("words.txt", 1)
    hits = source.search("网关", "")
    assert page.endswith("(It goes on: 300 lines in all.)")
    assert hits.endswith("Narrow the pattern.)")
    assert len(page.encode()) < 30_000
    assert len(hits.encode()) < 30_000


async def test_only_the_tools_that_read_code_are_marked_as_reading(tmp_path):
    async def check(_moves):
        return {}

    toolbox = Toolbox(check, (), Source(tmp_path), print, Redactor())
    async with Client(server_of(toolbox)) as client:
        tools = (await client.list_tools()).tools
    marked = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}
    assert marked == {"list_source", "read_source", "search_source"}
