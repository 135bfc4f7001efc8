"""Streams an agent's words and thoughts, and keeps what is needed to tell if they are whole."""

from acp import schema

from drafthouse_tui.agents.acp.base import Emit
from drafthouse_tui.agents.base import AgentFailure, Text, Thinking
from drafthouse_tui.agents.endings import Ending, breaks_off, is_end_mark
from drafthouse_tui.models import FailureKind

PARAGRAPH_BREAK = "\n\n"


def broken_stream(program: str) -> AgentFailure:
    """Return the failure for a reply that broke off, and that the agent then took up again.

    What follows may repeat the broken part or go on from it, so neither can be dropped or kept.
    """
    message = f"The reply of {program} broke off in the middle. Try again."
    return AgentFailure(FailureKind.CUT_OFF, message, transient=True)


class Reply:
    """Takes the updates of one call, and emits its text and its thinking."""

    def __init__(self, program: str, emit: Emit, ending: Ending | None = None) -> None:
        """Leave `ending` out for an agent that has a better way to tell a broken reply."""
        self._program = program
        self._ending = ending
        self._emit = emit
        self._chunks: list[str] = []
        self._start_of_tail = 0
        self._message_id: str | None = None
        self._held = ""
        """The last line of a free reading, which is not shown if it is the end mark."""

    @property
    def text(self) -> str:
        """Return all that the agent has written."""
        return "".join(self._chunks)

    @property
    def tail(self) -> str:
        """Return what it has written since its last tool call. Only that can have been cut."""
        return "".join(self._chunks[self._start_of_tail :])

    def take(self, update: object) -> None:
        """Take one update. Raise `AgentFailure` if it shows that the stream has broken."""
        match update:
            case schema.AgentThoughtChunk(content=schema.TextContentBlock(text=text)):
                self._emit(Thinking(text))
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self._enter_message(update.message_id)
                self._add(text)
            case schema.ToolCallStart():
                self.end_paragraph()

    def end_paragraph(self) -> None:
        """Keep the text so far apart from any that follows a tool call or another prompt."""
        if self.tail:
            self._add(PARAGRAPH_BREAK)
        self._start_of_tail = len(self._chunks)

    def flush(self) -> None:
        """Emit the line that was held back, unless it is the end mark."""
        if self._held and not is_end_mark(self._held):
            self._emit(Text(self._held))
        self._held = ""

    def _enter_message(self, message_id: str | None) -> None:
        earlier_id = self._message_id
        self._message_id = message_id or earlier_id
        if earlier_id in (None, self._message_id) or not self.tail:
            return
        if self._ending and breaks_off(self.tail, self._ending):
            raise broken_stream(self._program)
        self._add(PARAGRAPH_BREAK)

    def _add(self, text: str) -> None:
        self._chunks.append(text)
        if self._ending is Ending.END_MARK:
            pending = self._held + text
            start_of_last_line = pending.rstrip().rfind("\n") + 1
            text = pending[:start_of_last_line]
            self._held = pending[start_of_last_line:]
        if text:
            self._emit(Text(text))
