"""Joins DraftHouse to Gemini CLI, as an extension."""

import os
from pathlib import Path

from drafthouse_tui.agents.clis.routes import gemini_settings
from drafthouse_tui.agents.clis.routes.files import read_json, table_in
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.repositories import real_path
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

_MILLISECONDS_A_SECOND = 1000


class Gemini(Host):
    """Catches the tool call by which Gemini CLI asks to leave plan mode."""

    NAME = "gemini"
    TITLE = "Gemini CLI"

    def our_folder(self) -> Path:
        """Return a folder from which an extension is loaded with no entry in any settings."""
        return gemini_settings.own_home() / ".gemini" / "extensions" / OUR_NAME

    def our_files(self, entries: Entries) -> dict[str, str]:
        """Return the extension's manifest, which has the server, and its skill and its hook."""
        server = {
            "command": entries.server[0],
            "args": entries.server[1:],
            # A server gets no variable that looks like a secret, unless it is named here.
            "env": {name: f"${{{name}}}" for name in entries.variables},
        }
        extension = {
            "name": OUR_NAME,
            "version": "1.0.0",
            "description": DESCRIPTION,
            "mcpServers": {OUR_NAME: server},
        }
        files = {
            "gemini-extension.json": json_text(extension),
            f"skills/{OUR_NAME}/SKILL.md": skill_text(),
        }
        if entries.hook:
            hook = {
                "type": "command",
                "name": "DraftHouse",
                "command": entries.hook,
                "timeout": HOOK_SECONDS * _MILLISECONDS_A_SECOND,
            }
            hooks = {"BeforeTool": [{"matcher": "exit_plan_mode", "hooks": [hook]}]}
            files["hooks/hooks.json"] = json_text({"hooks": hooks})
        return files

    def own_agent(self) -> str:
        """Return the name of our backend for Gemini CLI."""
        return "gemini-cli"

    def what_is_turned_off(self, entries: Entries) -> list[str]:
        """Look at the switch for all hooks."""
        path = gemini_settings.own_home() / ".gemini" / "settings.json"
        if entries.hook and table_in(read_json(path), path, "hooksConfig").get("enabled") is False:
            return [hooks_are_off(path, "hooksConfig.enabled")]
        return []

    def plan_in(self, event: Json) -> Path:
        """Return the file that the model named, which must be in the session's folder of plans."""
        name = text_at(event, "tool_input", "plan_filename").strip()
        folder = os.environ.get("GEMINI_PLANS_DIR")
        if not folder:
            raise InputError("The hook was given no GEMINI_PLANS_DIR.")
        # Gemini CLI tries the name from the project first, and then from that folder.
        for start in (text_at(event, "cwd"), folder):
            path = real_path(Path(start, name))
            if path.is_relative_to(real_path(folder)):
                return path
        raise InputError(f"{name} is outside Gemini CLI's folder of plans.")

    def answer(self, event: Json, note: Note, plan: Path | None) -> Json:
        """Decide nothing, so that the person is asked. The model then reads the plan's file."""
        return {"systemMessage": note.summary}
