"""Carries out the keys that select a passage, raise a point on it, or ask about it."""

from dataclasses import dataclass
from typing import NamedTuple

from drafthouse_tui.debate.state import Point, Question
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.session import Passage, Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.spec.document import Span
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.controls.points import title_piece
from drafthouse_tui.tui.deciding.asking import WHAT_IT_COSTS, Asker
from drafthouse_tui.tui.deciding.pieces.conversation import conversation_pieces
from drafthouse_tui.tui.deciding.pieces.passage import passage_pieces
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.services import unsent_names
from drafthouse_tui.tui.services.composing import new_composer
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.services.selection import Selection
from drafthouse_tui.tui.services.unsent_names import PointText
from drafthouse_tui.tui.widgets.panes import Panes

_LONGEST_TITLE = 120
_POINT_PLACEHOLDER = "What goes wrong? The first sentence is the title"


class _Topic(NamedTuple):
    """Holds what a new point or question is about. The whole spec has no passage and no text."""

    passage: Passage | None
    text: str | None
    pieces: list[Piece]
    """What the dialog shows above its box."""
    follows: str | None = None
    """The question that it follows on from."""


@dataclass
class PassageControls:
    """Starts the person's own threads: their points and their questions."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    calls: LiveCalls
    selection: Selection
    unsent: UnsentTexts

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that work on a passage."""
        return {
            Action.SELECT: Handler(self._toggle_selecting),
            Action.RAISE_POINT: Handler(self._raise_point),
            Action.ASK: Handler(self._ask),
        }

    def _toggle_selecting(self) -> None:
        spec = self.panes.spec
        self.panes.switch_to(spec)
        if spec.cursor:
            self.panes.select(None)
        else:
            spec.start_selecting()

    def _raise_point(self) -> None:
        self.session.require_writable()
        if question := self.selection.question:
            self._raise_from_question(question)
            return
        topic = self._topic(self.panes.spec.cursor)
        unsent_name = unsent_names.new_point(topic.text)

        async def send(written: Written) -> None:
            step = await self.session.raise_point(topic.passage, written.text, written.priority)
            await self._show_thread(step.entries[0].thread_id, unsent_name)

        composer = new_composer(self.unsent, unsent_name, _POINT_PLACEHOLDER)
        dialog = PromptDialog("Raise a point", topic.pieces, composer, asks_priority=True)
        self.jobs.show_dialog(dialog, send)

    def _raise_from_question(self, question: Question) -> None:
        if question.became:
            raise InputError(f"{question.id} has already become {question.became}.")
        unsent_name = unsent_names.point_from(question.id)

        async def send(written: Written) -> None:
            step = await self.session.raise_question(question.id, written.text, written.priority)
            await self._show_thread(step.entries[0].thread_id, unsent_name)

        about = Caption(f"The point takes {question.id} and its answer with it. Give it a title.")
        title = one_line(question.asked.text, _LONGEST_TITLE)
        composer = new_composer(self.unsent, unsent_name, _POINT_PLACEHOLDER, title)
        dialog = PromptDialog("Raise a point", [about], composer, asks_priority=True)
        self.jobs.show_dialog(dialog, send)

    def _ask(self) -> None:
        """Ask about the selection. A selected question is followed up, or else asked again."""
        self.session.require_writable()
        self.session.require_model(Role.REVIEWER)
        question = self.selection.question
        if point := self.selection.point:
            self._ask_about_point(point)
        elif question is None:
            topic = self._topic(self.panes.spec.passage)
            self._ask_on(topic, unsent_names.new_question(topic.text))
        elif question.answer:
            self._follow_up(question)
        elif question.id in self.calls.answering:
            raise InputError(f"{question.id} is being answered.")
        else:
            self._asker.get_answer(question.id)

    def _ask_about_point(self, point: Point) -> None:
        unsent_name = PointText.QUESTION.name_for(point.id)

        async def send(written: Written) -> None:
            question_id = await self._asker.ask_about(point.id, written.text)
            await self._show_thread(question_id, unsent_name)

        conversation = self.session.reader.state.conversation_on(point.id)
        answered = [question for question in conversation if question.answer]
        about = [title_piece(point), *conversation_pieces(answered, {}), Caption("")]
        unanswered = self._asker.unanswered_text(point.id)
        composer = new_composer(self.unsent, unsent_name, WHAT_IT_COSTS, unanswered)
        heading = f"Ask {self.session.agent_label(Role.REVIEWER)} about {point.id}"
        self.jobs.show_dialog(PromptDialog(heading, about, composer, shows_end=True), send)

    def _follow_up(self, question: Question) -> None:
        state = self.session.reader.state
        if point := state.points.get(question.asked.about or ""):
            self._ask_about_point(point)
            return
        conversation = [*state.conversation_before(question.id), question]
        about = [
            Caption(f"This follows on from {question.id}."),
            *conversation_pieces(conversation, {}),
            Caption(""),
        ]
        topic = _Topic(passage=None, text=None, pieces=about, follows=question.id)
        self._ask_on(topic, unsent_names.follow_up(question.id))

    def _ask_on(self, topic: _Topic, unsent_name: str) -> None:
        async def send(written: Written) -> None:
            # The budget may have run out while the dialog was open.
            self.session.require_model(Role.REVIEWER)
            step = await self.session.ask(topic.passage, written.text, follows=topic.follows)
            question_id = step.entries[0].question_id
            await self._show_thread(question_id, unsent_name)
            if question_id:
                self._asker.get_answer(question_id)

        composer = new_composer(self.unsent, unsent_name, WHAT_IT_COSTS)
        heading = f"Ask {self.session.agent_label(Role.REVIEWER)}"
        dialog = PromptDialog(heading, topic.pieces, composer, shows_end=bool(topic.follows))
        self.jobs.show_dialog(dialog, send)

    def _topic(self, span: Span | None) -> _Topic:
        document = self.panes.spec.document
        if span is None or span.start == span.end or document is None:
            key = self.app.key(Action.SELECT)
            about = Caption(f"About the whole spec. For one passage, select it first with {key}.")
            return _Topic(passage=None, text=None, pieces=[about])
        return _Topic(
            passage=Passage(self.scrubber.on_show, span),
            text=document.text[span.start : span.end],
            pieces=[*passage_pieces(document, [span]), Caption("")],
        )

    async def _show_thread(self, thread_id: str | None, unsent_name: str) -> None:
        """Drop the text that was just sent, and select the thread that it began."""
        self.unsent.keep(unsent_name, "")
        await self.scrubber.select_live(thread_id)
        self.panes.bring_into_view(self.panes.debate)
        self.panes.debate.action_to_end()

    @property
    def _asker(self) -> Asker:
        return Asker(self.session, self.calls)
