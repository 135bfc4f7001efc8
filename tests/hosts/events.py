"""Builds the events that each host gives to a hook, as the real ones were seen to."""

import json
from pathlib import Path

from tests.support.agents import write


def claude_event(plan):
    tool_input = {"plan": plan.read_text(), "planFilePath": str(plan)}
    return {"cwd": str(Path.cwd()), "tool_name": "ExitPlanMode", "tool_input": tool_input}


def gemini_event(name):
    return {"cwd": str(Path.cwd()), "tool_input": {"plan_filename": name}}


def codex_event(plans, turn="2", sent_back=False):
    """Return the end of a turn, in a session whose transcript has these plans by their turn."""
    lines = []
    for its_turn, text in plans.items():
        item = {"type": "Plan", "text": text}
        payload = {"type": "item_completed", "turn_id": its_turn, "item": item}
        lines.append(json.dumps({"type": "event_msg", "payload": payload}))
    half_written = '{"payload": {"item": {"type": "Plan", "te'
    transcript = write(Path.home() / "rollout.jsonl", "\n".join([*lines, half_written]))
    return {
        "session_id": "../a session",
        "turn_id": turn,
        "transcript_path": str(transcript),
        "cwd": str(Path.cwd()),
        "stop_hook_active": sent_back,
    }
