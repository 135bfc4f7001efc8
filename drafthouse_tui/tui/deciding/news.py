"""Tells the decision dialog what happens in the review, and keeps each answer as it arrives."""

from collections.abc import Callable, Sequence

from drafthouse_tui.agents.base import Reset, Text
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Question
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.progress import CallStarted, CaughtUp, Committed, ProgressEvent, Streamed
from drafthouse_tui.tui.services.live_calls import LiveCalls


class News:
    """Listens to the session. It outlives the dialog, which may be reopened in mid-answer."""

    def __init__(self, calls: LiveCalls) -> None:
        self.on_change: Callable[[], None] | None = None
        """What to call when a step has been committed, or an answer has grown."""
        self._calls = calls
        self._replies: dict[str, str] = {}

    def on_progress(self, progress: ProgressEvent) -> None:
        """Take in one piece of the session's progress."""
        match progress:
            case CallStarted(key=key, purpose=CallPurpose.QUESTION):
                self._replies[key] = ""
            case Streamed(key, Text(text)) if key in self._replies:
                self._replies[key] += text
            case Streamed(key, Reset()) if key in self._replies:
                self._replies[key] = ""
            case Committed(key=key):
                self._replies.pop(key or "", None)
            case CaughtUp():
                pass
            case _:
                return
        if self.on_change:
            self.on_change()

    def arriving(self, questions: Sequence[Question]) -> dict[str, str]:
        """Return the words so far of each of their answers that is under way, by question."""
        words = {}
        for question in questions:
            has_call_ended = not isinstance(question.thread[-1].event, ev.Asked)
            is_under_way = question.id in self._replies or not has_call_ended
            if is_under_way and question.id in self._calls.answering:
                words[question.id] = _words_in(self._replies.get(question.id, ""))
        return words


def _words_in(reply: str) -> str:
    """Return what an unfinished reply says, without the markers or the JSON around it."""
    # A review that is only looked at never loads what reads replies.
    from drafthouse_tui.protocol.answers import read_answer
    from drafthouse_tui.protocol.json_form import looks_like_json, preview_json_reply
    from drafthouse_tui.protocol.reasoning import without_reasoning

    reply = without_reasoning(reply)
    if looks_like_json(reply):
        preview = preview_json_reply(reply)
        return preview if isinstance(preview, str) else ""
    answer = read_answer(reply, may_propose=True)
    return answer.text if answer else ""
