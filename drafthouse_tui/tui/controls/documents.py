"""Carries out the keys that move between a design's documents, and show its context files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from drafthouse_tui.debate.state import Point
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Document, File
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Finder, Item
from drafthouse_tui.tui.documents import open_points_by_document, status_of_several
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.views.terms import GLYPHS


@dataclass
class DocumentControls:
    """Goes to the next document or the one before, and lists them all with the context files."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that choose a document."""
        return {
            Action.NEXT_DOCUMENT: Handler(partial(self._move, 1), self._has_several),
            Action.PREVIOUS_DOCUMENT: Handler(partial(self._move, -1), self._has_several),
            Action.DOCUMENTS: Handler(self._show_menu, self._has_any_to_list),
        }

    @property
    def _files(self) -> Sequence[File]:
        document = self.panes.spec.document
        return document.files if document else ()

    @property
    def _context(self) -> Sequence[tuple[str, str]]:
        manifest = self.session.source.manifest
        return manifest.setup.context if manifest else ()

    def _has_several(self) -> bool:
        return len(self._files) > 1

    def _has_any_to_list(self) -> bool:
        return self._has_several() or bool(self._context)

    def _move(self, by: int) -> None:
        if not self._has_several():
            raise InputError("This design is a single document.")
        self._go_to((self.panes.spec.number_in_view + by) % len(self._files))

    def _go_to(self, number: int) -> None:
        self.panes.bring_into_view(self.panes.spec)
        self.panes.spec.go_to_document(number)

    async def _show_menu(self) -> None:
        reader = self.session.reader
        first_texts = parted(await reader.spec_at(reader.steps[0]))
        document = self.panes.spec.document
        if document is None or not self._has_any_to_list():
            raise InputError("This design is a single document, and has no context files.")
        names = [file.name for file in document.files]
        items = self._document_items(document, first_texts)
        for name, _ in self._context:
            items.append(Item(str(len(items)), name, "context, not under review"))

        async def show(value: str) -> None:
            number = int(value)
            if number >= len(names):
                self._show_context(*self._context[number - len(names)])
            elif number < len(self._files):
                # A draft may have taken documents away while the menu was open.
                self._go_to(number)

        in_view = str(self.panes.spec.number_in_view)
        self.jobs.show_dialog(Finder("Documents", items, in_view), show)

    def _document_items(self, document: Document, first_texts: Mapping[str, str]) -> list[Item]:
        open_points = open_points_by_document(self.panes.state, document)
        items = []
        for number, file in enumerate(document.files):
            facts = [_open_words(open_points.get(file.name, ())), _change_word(file, first_texts)]
            name = file.name or self.session.reader.spec_label
            items.append(Item(str(number), name, " · ".join(fact for fact in facts if fact)))
        return items

    def _show_context(self, name: str, text: str) -> None:
        # A viewer is imported when it is opened, so that the launch does not wait for it.
        from drafthouse_tui.tui.viewers.file import ContextScreen

        self.app.push_screen(ContextScreen(name, text))


def _open_words(points: Sequence[Point]) -> str:
    return f"{GLYPHS[status_of_several(points)]} {len(points)} open" if points else ""


def _change_word(file: File, first_texts: Mapping[str, str]) -> str:
    """Say how a document differs from what the review began with, if it does."""
    if file.name not in first_texts:
        return "new"
    return "" if file.document.text == first_texts[file.name] else "changed"
