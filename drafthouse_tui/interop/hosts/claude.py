"""Joins DraftHouse to Claude Code, as a plugin that it finds among the person's skills."""

from pathlib import Path

from drafthouse_tui.agents.clis.routes import claude_settings
from drafthouse_tui.agents.clis.routes.files import read_json
from drafthouse_tui.interop.hosts.base import (
    DESCRIPTION,
    HOOK_SECONDS,
    OUR_NAME,
    Entries,
    Host,
    Json,
    hooks_are_off,
    json_text,
    skill_text,
    text_at,
)
from drafthouse_tui.interop.hosts.notes import Note

# Unlike PermissionRequest, this event has ended before the person is asked.
_EVENT = "PreToolUse"
_HOOKS_OFF = "disableAllHooks"
_MANAGED_FILE = "managed-settings.json"


class Claude(Host):
    """Catches the tool call by which Claude Code asks to leave plan mode."""

    NAME = "claude"
    TITLE = "Claude Code"

    def our_folder(self) -> Path:
        """Return a folder from which a plugin is loaded with no entry in any settings."""
        return claude_settings.user_file().parent / "skills" / OUR_NAME

    def our_files(self, entries: Entries) -> dict[str, str]:
        """Return the plugin's manifest, which has the server and the hook, and its skill."""
        server = {"command": entries.server[0], "args": entries.server[1:]}
        plugin: Json = {
            "name": OUR_NAME,
            "description": DESCRIPTION,
            "mcpServers": {OUR_NAME: server},
        }
        if entries.hook:
            hook = {
                "type": "command",
                "command": entries.hook,
                "timeout": HOOK_SECONDS,
                "statusMessage": "DraftHouse is reviewing the plan (drafthouse open last)",
            }
            plugin["hooks"] = {_EVENT: [{"matcher": "ExitPlanMode", "hooks": [hook]}]}
        return {
            ".claude-plugin/plugin.json": json_text(plugin),
            f"skills/{OUR_NAME}/SKILL.md": skill_text(),
        }

    def own_agent(self) -> str:
        """Return the name of our backend for Claude Code."""
        return "claude"

    def what_is_turned_off(self, entries: Entries) -> list[str]:
        """Look at the switch for all hooks, in the settings that hold for every project."""
        paths = (claude_settings.user_file(), claude_settings.MANAGED_FOLDER / _MANAGED_FILE)
        return [
            hooks_are_off(path, _HOOKS_OFF)
            for path in paths
            if entries.hook and read_json(path).get(_HOOKS_OFF) is True
        ]

    def plan_in(self, event: Json) -> Path:
        """Return the file that the model wrote its plan to."""
        return Path(text_at(event, "tool_input", "planFilePath"))

    def answer(self, event: Json, note: Note, plan: Path | None) -> Json:
        """Have the person asked. Claude Code then reads the plan from its file again."""
        return {
            "systemMessage": note.summary,
            "hookSpecificOutput": {
                "hookEventName": _EVENT,
                "permissionDecision": "ask",
                "additionalContext": note.text,
            },
        }
