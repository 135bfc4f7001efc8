"""Selecting a passage, to raise a point on it or ask about it."""

from functools import partial

from drafthouse_tui.debate.state import Question
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.run.consultations import require_model
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.render.decision import passage_pieces
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.widgets.composer import Composer


class PassageControls(Controls):
    def do_select(self) -> None:
        spec = self.panes.spec
        self.panes.switch_to(spec)
        if spec.cursor:
            self.panes.select(None)
        else:
            spec.start_selecting()

    @property
    def _question(self) -> Question | None:
        return self.review.state.questions.get(self.panes.selected or "")

    def _selection(self, *, or_point: bool) -> tuple[person.Passage | None, list[Piece]]:
        spec = self.panes.spec
        span = spec.passage if or_point else spec.cursor
        if span is None or span.start == span.end or spec.document is None:
            return None, [
                Caption(
                    f"About the whole spec. For one passage, select it first with {self.app.key('select')}."
                )
            ]
        return person.Passage(self.desk.on_show, span), [
            *passage_pieces(spec.document, [span]),
            Caption(""),
        ]

    def _on(self, passage: person.Passage | None) -> str:
        """A draft belongs to its passage, and is named by its first words."""
        document = self.panes.spec.document
        return (
            f" on “{one_line(document.text[slice(*passage.span)], 40)}”"
            if passage and document
            else ""
        )

    def do_raise_point(self) -> None:
        self.desk.need_writable()
        question = self._question
        passage, about = self._selection(or_point=False)
        if question and question.became:
            raise InputError(f"{question.id} has already become {question.became}.")
        draft = f"point from {question.id}" if question else f"point{self._on(passage)}"

        async def send(written: Written) -> None:
            source = (
                partial(person.raise_question, question_id=question.id)
                if question
                else partial(person.raise_point, passage=passage)
            )
            step = await self.desk.act(
                partial(source, title=written.text, priority=written.priority),
                sets_going=True,
                draft=draft,
            )
            await self._show_thread(step)

        if question:
            about = [
                Caption(f"The point takes {question.id} and its answer with it. Give it a title.")
            ]
        title = one_line(question.asked.text, 120) if question else ""
        composer = Composer(
            self.desk.unsent_texts, draft, "What goes wrong? The first sentence is the title", title
        )
        self.desk.show(PromptDialog("Raise a point", about, composer, asks_priority=True), send)

    def do_ask(self) -> None:
        self.desk.need_writable()
        require_model(self.review, Role.REVIEWER)
        if (question := self._question) and question.answer is None:
            if question.id in self.desk.answering:
                raise InputError(f"{question.id} is being answered.")
            self._get_answer(question.id)
            return
        passage, about = self._selection(or_point=True)
        draft = f"question{self._on(passage)}"

        async def send(written: Written) -> None:
            require_model(self.review, Role.REVIEWER)
            step = await self.desk.act(
                partial(person.ask, passage=passage, text=written.text), draft=draft
            )
            if question_id := await self._show_thread(step):
                self._get_answer(question_id)

        composer = Composer(self.desk.unsent_texts, draft, "It costs one call, and changes nothing")
        self.desk.show(
            PromptDialog(
                f"Ask {self.review.setup.agent_for(Role.REVIEWER).label}", about, composer
            ),
            send,
        )

    async def _show_thread(self, step: Step | None) -> str | None:
        thread_id = step.entries[0].thread_id if step else None
        await self.desk.select_live(thread_id)
        self.panes.bring_into_view(self.panes.debate)
        self.panes.debate.action_to_end()
        return thread_id

    def _get_answer(self, question_id: str) -> None:
        reason = f"The person asked {question_id}."
        self.desk.consult(
            question_id,
            reason,
            lambda consultations, cause: consultations.answer_question(question_id, cause),
        )
