"""Makes the pieces of a conversation: the person's questions, and the reviewer's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.state import Question
from drafthouse_tui.debate.vocabulary import Decision, Reception, Role
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.details import speech_rows
from drafthouse_tui.tui.render.rows import Piece, Row, hanging, prefixed, styled, with_code, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.citations import citation_facts
from drafthouse_tui.views.facts import FactKind
from drafthouse_tui.views.terms import RECEPTIONS

_NAME_WIDTH = len("Reviewer  ")
_CURSOR = "▍"
_PROPOSALS = {
    Decision.FIX: "Proposes: ",
    Decision.DISMISS: "Proposes to dismiss it: ",
    Decision.DEFER: "Proposes to defer it: ",
}


@dataclass(frozen=True)
class _Asking(Piece):
    """Shows what the person asked."""

    text: str

    def render(self, width: int, palette: Palette) -> list[Row]:
        name = styled(("You".ljust(_NAME_WIDTH), palette.role(Role.PERSON) + palette.bold))
        return [[], *hanging(name, with_code(self.text, palette), width)]


@dataclass(frozen=True)
class _Reply(Piece):
    """Shows what the reviewer answered or, above the words so far, that it is answering."""

    text: str = ""
    answer: ev.Answered | None = None
    failure: str = ""

    def render(self, width: int, palette: Palette) -> list[Row]:
        name = styled(("Reviewer".ljust(_NAME_WIDTH), palette.role(Role.REVIEWER) + palette.bold))
        return prefixed(self._rows(width - _NAME_WIDTH, palette), name)

    def _rows(self, width: int, palette: Palette) -> list[Row]:
        if self.failure:
            return wrapped(styled((one_line(self.failure), palette.warning)), width)
        answer = self.answer
        if answer is None:
            return self._unfinished_rows(width, palette)
        rows = []
        if answer.outcome is not Reception.ANSWER:
            rows += wrapped(styled((RECEPTIONS[answer.outcome], palette.muted)), width)
        if answer.text != answer.proposal:
            rows += speech_rows(answer.text, width, palette)
        for fact in citation_facts(answer.citations):
            style = palette.muted if fact.kind is FactKind.CITED_CODE else palette.warning
            rows += wrapped(styled((f"{fact.label}: {one_line(fact.text)}", style)), width)
        if answer.proposal:
            proposal = styled((_PROPOSALS[answer.decision], palette.warning + palette.bold))
            proposal.append_text(with_code(one_line(answer.proposal), palette))
            rows += wrapped(proposal, width)
        return rows

    def _unfinished_rows(self, width: int, palette: Palette) -> list[Row]:
        if self.text:
            return speech_rows(self.text + _CURSOR, width, palette)
        return wrapped(styled(("is thinking", palette.muted), (_CURSOR, palette.primary)), width)


def conversation_pieces(questions: Sequence[Question], arriving: Mapping[str, str]) -> list[Piece]:
    """Return each question with its answer. `arriving` has the words so far of those under way."""
    pieces: list[Piece] = []
    for question in questions:
        pieces.append(_Asking(question.asked.text))
        if question.answer:
            pieces.append(_Reply(answer=question.answer))
        elif question.id in arriving:
            pieces.append(_Reply(text=arriving[question.id]))
        else:
            pieces.append(_Reply(failure=_why_unanswered(question)))
    return pieces


def _why_unanswered(question: Question) -> str:
    event = question.thread[-1].event
    if isinstance(event, ev.Unanswered):
        return f"No answer came: {event.message}"
    return "No answer came."
