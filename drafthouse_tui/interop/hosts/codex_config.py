"""Puts our two tables in the text of Codex's config, and takes them out. It is pure.

The text is cut between its tables, so every other byte stays as it is. A TOML editor would count
the comment above the person's next table as a part of ours, and remove it with that.
"""

import json
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass

from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.hosts.base import HOOK_SECONDS, OUR_NAME, Entries, Json
from drafthouse_tui.text import split_lines

_OUR_PACKAGE = "drafthouse_tui"
_IN_OUR_HOOK = f" -m {_OUR_PACKAGE} hook "
# A tool that saves the whole config again may give each hook a header of its own, under its group.
_HEADER = re.compile(r"\s*\[(?!\[hooks\.Stop\.hooks)")
# Codex gives a server only the variables that are named. These are named even if they are not set
# yet, so that a key cannot arrive without the address or the proxy that goes with it.
_ALWAYS_PASSED = (
    "DRAFTHOUSE_HOME",
    "CODEX_HOME",
    "ANTHROPIC_BASE_URL",
    "OPENAI_BASE_URL",
    "GOOGLE_GEMINI_BASE_URL",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
)


@dataclass(frozen=True)
class _Table:
    """Holds one header and its keys, or the keys before any header."""

    text: str
    gap: str
    """The blank lines and comments after its last key."""
    data: Json


def with_entries(text: str, entries: Entries | None) -> str:
    """Return the config with these entries of ours, or with none, or raise `InputError`."""
    server = _server_in(_parsed(text, "It is not valid TOML"))
    is_theirs = server is not None and not _runs_us(server)
    if entries is None:
        if not is_theirs:
            text = _without(text, lambda data: _server_in(data) is not None)
        changed = _without(text, _is_our_hook)
    elif is_theirs:
        raise InputError(
            f"It has an MCP server called {OUR_NAME} that setup did not add. "
            f"Take that out first: codex mcp remove {OUR_NAME}"
        )
    else:
        changed = _with(text, _server_table(entries), _is_our_server)
        if entries.hook:
            changed = _with(changed, _hook_table(entries.hook), _is_our_hook)
        else:
            changed = _without(changed, _is_our_hook)
    _check(changed, entries)
    return changed


def _check(text: str, entries: Entries | None) -> None:
    """Raise `InputError` unless the changed config is valid, and has just the entries wanted."""
    advice = "Write its mcp_servers and hooks as [tables], since inline ones cannot be changed"
    config = _parsed(text, advice)
    hooks = json.dumps(config.get("hooks"), default=str).count(_IN_OUR_HOOK)
    hooks_wanted = 1 if entries and entries.hook else 0
    if hooks != hooks_wanted or _is_our_server(config) != (entries is not None):
        raise InputError(f"{advice}. Or take out by hand whatever runs {_OUR_PACKAGE}.")


def _parsed(text: str, advice: str) -> Json:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{advice}: {error}.") from None


def _server_table(entries: Entries) -> list[str]:
    variables = sorted({*_ALWAYS_PASSED, *entries.variables})
    return [
        f"[mcp_servers.{OUR_NAME}]",
        f"command = {_toml(entries.server[0])}",
        f"args = {_toml(entries.server[1:])}",
        f"env_vars = {_toml(variables)}",
    ]


def _hook_table(command: str) -> list[str]:
    hook = f'type = "command", command = {_toml(command)}, timeout = {HOOK_SECONDS}'
    return ["[[hooks.Stop]]", f"hooks = [{{ {hook} }}]"]


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _server_in(data: Json) -> object:
    servers = data.get("mcp_servers")
    return servers.get(OUR_NAME) if isinstance(servers, dict) else None


def _runs_us(server: object) -> bool:
    return isinstance(server, dict) and _OUR_PACKAGE in str(server.get("args"))


def _is_our_server(data: Json) -> bool:
    return _runs_us(_server_in(data))


def _is_our_hook(data: Json) -> bool:
    match data:
        case {"hooks": {"Stop": [{"hooks": [{"command": str(command)}]}]}}:
            return _IN_OUR_HOOK in command
    return False


def _with(text: str, lines: list[str], is_ours: Callable[[Json], bool]) -> str:
    """Put a table in place of our earlier one, or else at the end after a blank line."""
    newline = "\r\n" if "\r\n" in text else "\n"
    new_table = newline.join(lines)
    before = ""
    for table in _tables(text):
        if _has_our_header(table) and is_ours(table.data):
            if table.data == tomllib.loads(new_table):
                return text
            end = len(before) + len(table.text.rstrip("\r\n"))
            return before + new_table + text[end:]
        before += table.text + table.gap
    if not text:
        return new_table + newline
    if text.endswith("\n"):
        return text + newline + new_table + newline
    return text + newline + newline + new_table


def _without(text: str, is_ours: Callable[[Json], bool]) -> str:
    """Take out our tables, each with the line ends that `_with` put before it."""
    kept = ""
    for table in _tables(text):
        if not (_has_our_header(table) and is_ours(table.data)):
            kept += table.text + table.gap
            continue
        if kept.endswith(("\n\n", "\n\r\n")):
            kept = _without_line_end(kept)
        if not table.text.endswith("\n"):
            kept = _without_line_end(kept)
        # A table that began the file has its blank line after it.
        kept += table.gap if kept else table.gap.lstrip("\r\n")
    return kept


def _without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _has_our_header(table: _Table) -> bool:
    """Tell whether its header could be ours. One such as [mcp_servers] has others' entries too."""
    header = table.text.lstrip().partition("]")[0]
    return header.startswith("[") and (OUR_NAME in header or "Stop" in header)


def _tables(text: str) -> list[_Table]:
    """Cut a valid config before each header."""
    tables = []
    lines: list[str] = []
    for line in split_lines(text):
        # A bracket opens a header only if all before it is whole, and no string or array is open.
        if _HEADER.match(line) and (table := _whole_table(lines)):
            tables.append(table)
            lines = []
        lines.append(line)
    if table := _whole_table(lines):
        tables.append(table)
    return tables


def _whole_table(lines: list[str]) -> _Table | None:
    try:
        data = tomllib.loads("".join(lines))
    except tomllib.TOMLDecodeError:
        return None
    end = len(lines)
    while end and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
    return _Table("".join(lines[:end]), "".join(lines[end:]), data)
