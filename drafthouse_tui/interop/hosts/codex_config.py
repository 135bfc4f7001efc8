"""Puts our two tables in the text of Codex's config, and takes them out. It is pure.

The text is cut between its tables, so every other byte stays as it is. A TOML editor would count
the comment above the person's next table as a part of ours, and remove it with that.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

import tomli

from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.hosts.base import HOOK_SECONDS, OUR_NAME, Entries, Json
from drafthouse_tui.text import split_lines

_OUR_PACKAGE = "drafthouse_tui"
_IN_OUR_HOOK = f" -m {_OUR_PACKAGE} hook "
# A tool that saves the whole config again may give each hook a header of its own, under its group.
_HEADER = re.compile(r"\s*\[(?!\[hooks\.Stop\.hooks)")
_COMMAND = re.compile(
    r"""(?P<key>\bcommand["']?\s*=\s*)(?:"{3}.*?"{3}|'{3}.*?'{3}|"(?:[^"\\]|\\.)*"|'[^']*')""",
    re.DOTALL,
)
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
        changed = _with_server(text, _server_keys(entries, server))
        if entries.hook:
            changed = _with_hook(changed, entries.hook)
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
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(f"{advice}: {error}.") from None


def _server_keys(entries: Entries, earlier: object) -> Json:
    """Return the keys that setup writes. Variables that the table names already stay named."""
    variables = {*_ALWAYS_PASSED, *entries.variables}
    match earlier:
        case {"env_vars": list(named)}:
            variables |= {name for name in named if isinstance(name, str)}
    return {"command": entries.server[0], "args": entries.server[1:], "env_vars": sorted(variables)}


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


def _with_server(text: str, keys: Json) -> str:
    """Set these keys in our server's table, whose other keys are the person's, or add the table."""
    span = _span_of(text, _is_our_server)
    if span is None:
        lines = [f"{key} = {_toml(value)}" for key, value in keys.items()]
        return _with_new_table(text, [f"[mcp_servers.{OUR_NAME}]", *lines])
    start, end = span
    header, *statements = _statements(text[start:end])
    to_write = dict(keys)
    kept = ""
    for statement in statements:
        key, value = next(iter(tomli.loads(statement).items()), ("", None))
        to_write.pop(key, None)
        if key not in keys or keys[key] == value:
            kept += statement
        else:
            line_end = statement.removeprefix(statement.rstrip("\r\n"))
            kept += f"{key} = {_toml(keys[key])}{line_end}"
    added = [f"{key} = {_toml(value)}{_newline_of(text)}" for key, value in to_write.items()]
    return text[:start] + header + "".join(added) + kept + text[end:]


def _with_hook(text: str, command: str) -> str:
    """Set the command in our hook's table, whose other keys are the person's, or add the table."""
    span = _span_of(text, _is_our_hook)
    if span is None:
        return _with_new_table(text, _hook_table(command))
    start, end = span
    table = _COMMAND.sub(lambda found: found["key"] + _toml(command), text[start:end])
    return text[:start] + table + text[end:]


def _span_of(text: str, is_ours: Callable[[Json], bool]) -> tuple[int, int] | None:
    """Return where a table of ours starts and ends."""
    start = 0
    for table in _tables(text):
        if _has_our_header(table) and is_ours(table.data):
            return start, start + len(table.text)
        start += len(table.text) + len(table.gap)
    return None


def _statements(table: str) -> list[str]:
    """Cut a table into its header, its keys with their values, and the lines between them."""
    statements = []
    lines = []
    for line in split_lines(table):
        lines.append(line)
        if _whole_table(lines):
            statements.append("".join(lines))
            lines = []
    return statements


def _newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _with_new_table(text: str, lines: list[str]) -> str:
    """Put a table at the end, after a blank line."""
    newline = _newline_of(text)
    new_table = newline.join(lines)
    if not text:
        return new_table + newline
    if text.endswith("\n"):
        return text + newline + new_table + newline
    return text + newline + newline + new_table


def _without(text: str, is_ours: Callable[[Json], bool]) -> str:
    """Take out our tables, each with the line ends that were put before it."""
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
        data = tomli.loads("".join(lines))
    except tomli.TOMLDecodeError:
        return None
    end = len(lines)
    while end and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
    return _Table("".join(lines[:end]), "".join(lines[end:]), data)
