"""Joins DraftHouse to Codex, by a folder for the skill and two tables in the person's config."""

import json
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.agents.clis.routes import codex_settings
from drafthouse_tui.agents.clis.routes.files import read_toml, shown, table_in
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import write_private
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_text
from drafthouse_tui.interop.hosts import codex_config
from drafthouse_tui.interop.hosts.base import (
    OUR_NAME,
    Entries,
    Host,
    Json,
    hooks_are_off,
    skill_text,
    text_at,
)
from drafthouse_tui.interop.hosts.notes import Note, is_same_plan, without_note
from drafthouse_tui.text import sha256

_SESSION_NAME_LENGTH = 16
_AS_PROPOSED = "as-proposed.txt"
_SEND_AGAIN = (
    "DraftHouse has revised your plan, or added a note to it. Read {path}, and reply with the "
    "whole of that file, word for word and with its opening note, as your proposed_plan block. "
    "Do not start on the plan: the user has not approved it."
)
_TELL_THE_USER = (
    "Tell the user this in one sentence, and then stop. Do not start on the plan: the user has "
    "not approved it."
)


class Codex(Host):
    """Catches the end of each turn, since Codex has no event for a finished plan."""

    NAME = "codex"
    TITLE = "Codex"

    def our_folder(self) -> Path:
        """Return the folder of our skill."""
        return codex_settings.own_folder() / "skills" / OUR_NAME

    def our_files(self, entries: Entries) -> dict[str, str]:
        """Return the skill."""
        return {"SKILL.md": skill_text()}

    def shared_file(self) -> Path:
        """Return the person's config."""
        return codex_settings.own_folder() / "config.toml"

    def shared_text(self, text: str, entries: Entries | None) -> str:
        """Return the config with our server and our hook, or with neither."""
        return codex_config.with_entries(text, entries)

    def own_agent(self) -> str:
        """Name the model of Codex's config too, since a budget needs a price."""
        model = codex_settings.read_config().get("model")
        return f"codex:{model}" if model else "codex"

    def key_variables(self) -> list[str]:
        """Return the variables that the providers in Codex's config take keys and headers from."""
        names = []
        for provider in codex_settings.read_config().get("model_providers", {}).values():
            names += [provider.get("env_key"), *provider.get("env_http_headers", {}).values()]
        return [name for name in names if isinstance(name, str)]

    def what_is_turned_off(self, entries: Entries) -> list[str]:
        """Look at the switch for all hooks, and at the one in our server's table."""
        path = self.shared_file()
        config = read_toml(path)
        warnings = []
        if entries.hook and table_in(config, path, "features").get("hooks") is False:
            warnings.append(hooks_are_off(path, "features.hooks"))
        if table_in(config, path, "mcp_servers", OUR_NAME).get("enabled") is False:
            warnings.append(f"Codex cannot ask for a review: {shown(path)} turns our server off.")
        return warnings

    def next_steps(self, entries: Entries) -> list[str]:
        """Add that the hook has to be trusted."""
        steps = super().next_steps(entries)
        if entries.hook:
            steps.append("Codex will ask you to trust the hook. Until you do, no plan is reviewed.")
        return steps

    def plan_in(self, event: Json) -> Path | Json:
        """Save this turn's plan to a file of the session's own, since Codex keeps it in none."""
        plan = _plan_of_turn(event)
        if plan is None:
            return {}
        session = sha256(text_at(event, "session_id"))[:_SESSION_NAME_LENGTH]
        path = home() / "plans" / session / "codex-plan.md"
        if _was_sent_back(event):
            return {"systemMessage": _words_on_return(plan, path)}
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _save(plan, path)
        return path

    def answer(self, event: Json, note: Note, plan: Path | None) -> Json:
        """Send the turn back if the model has something to learn, but only once."""
        answer = {"systemMessage": note.summary}
        # With no plan in hand, this may be a turn that has nothing to do with one.
        if plan is None or _was_sent_back(event) or not note.is_news:
            return answer
        # The plan is not quoted, since Codex would escape its angle brackets and ampersands.
        request = _SEND_AGAIN.format(path=plan) if note.is_reviewed else _TELL_THE_USER
        return answer | {"decision": "block", "reason": f"{note.text}\n\n{request}"}


def _save(plan: str, path: Path) -> None:
    """Write a plan to its file, unless that holds the same plan, or what its review made of it."""
    as_proposed = path.with_name(_AS_PROPOSED)
    known = [read_text(file, "utf-8") for file in (path, as_proposed)]
    if path.exists() and any(is_same_plan(plan, text) for text in known):
        return
    write_private(path, plan)
    write_private(as_proposed, plan)


def _was_sent_back(event: Json) -> bool:
    """Tell whether a hook, ours or another, has already kept this turn from ending."""
    return bool(event.get("stop_hook_active"))


def _plan_of_turn(event: Json) -> str | None:
    """Return the last plan that this turn proposed. Only the transcript has it."""
    if event.get("transcript_path") is None:
        return None
    transcript = Path(text_at(event, "transcript_path"))
    turn = text_at(event, "turn_id")
    plan = None
    with transcript.open("rb") as lines:
        for line in lines:
            if b'"Plan"' not in line:
                continue
            # The last line may be only half written.
            with suppress(ValueError, InputError):
                entry = json.loads(line)
                is_plan = text_at(entry, "payload", "item", "type") == "Plan"
                if is_plan and text_at(entry, "payload", "turn_id") == turn:
                    plan = text_at(entry, "payload", "item", "text")
    return plan


def _words_on_return(plan: str, handed_back: Path) -> str:
    """Tell the person whether the model has really proposed what it was handed."""
    if not handed_back.exists():
        return "DraftHouse: this plan was NOT reviewed, since another hook sent the turn back."
    if without_note(plan.encode()).split() == without_note(handed_back.read_bytes()).split():
        return "DraftHouse: this is the very plan that its last message is about."
    return (
        f"DraftHouse: this plan differs from the one that was handed back, {handed_back}. "
        "The differences were NOT reviewed."
    )
