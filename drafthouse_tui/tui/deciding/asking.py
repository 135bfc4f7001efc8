"""Puts the person's questions about a point to the reviewer."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Question
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.services.live_calls import LiveCalls

WHAT_IT_COSTS = "It costs one call, and changes nothing"
"""What the box for a question says while it is empty."""


@dataclass
class Asker:
    """Starts the calls that answer questions. They go on even if the dialog is left."""

    session: Session
    calls: LiveCalls

    def unanswered_text(self, point_id: str) -> str:
        """Return the last question about a point if its call failed, to offer it again."""
        last = self._last_unanswered(point_id)
        return last.asked.text if last and last.id not in self.calls.answering else ""

    def is_answering(self, point_id: str) -> bool:
        """Tell whether the answer to the last question about a point is still arriving."""
        last = self._last_unanswered(point_id)
        return last is not None and last.id in self.calls.answering

    async def ask_about(self, point_id: str, text: str) -> str:
        """Ask about a point, and return the question's ID. One that failed is not stored twice."""
        self.session.require_model(Role.REVIEWER)
        if self.is_answering(point_id):
            raise InputError("The reviewer is still answering. Your question is kept.")
        last = self._last_unanswered(point_id)
        if last is None or last.asked.text != text.strip():
            await self.session.ask_about(point_id, text)
        question_id = self.session.reader.state.conversation_on(point_id)[-1].id
        self.get_answer(question_id)
        return question_id

    def get_answer(self, question_id: str) -> None:
        """Have the reviewer answer a question that is on record."""
        self.calls.consult(question_id, lambda: self.session.answer_question(question_id))

    def _last_unanswered(self, point_id: str) -> Question | None:
        conversation = self.session.reader.state.conversation_on(point_id)
        return conversation[-1] if conversation and conversation[-1].answer is None else None
