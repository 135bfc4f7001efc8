"""Carries out the keys that find things and arrange the panes. None of them changes the review."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.help import HelpDialog
from drafthouse_tui.tui.dialogs.menu import Finder, Item, Menu
from drafthouse_tui.tui.dialogs.theme_menu import choose_theme
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.point_filter import STATUS_SETS, PointFilter
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.selection import neighbour
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.views.handoff import handoff_text
from drafthouse_tui.views.markdown import thread_parts
from drafthouse_tui.views.terms import GLYPHS

_STATUS_HOTKEYS = {"unfinished": "u", "finished": "d", "flagged": "f"}


class _FilterChoice(NamedTuple):
    """Holds one row of the filter menu."""

    filter: PointFilter
    hotkey: str


class _Copied(NamedTuple):
    """Holds a text for the clipboard, and what to call it when telling the person."""

    text: str
    name: str


@dataclass
class ViewControls:
    """Moves the selection and the focus, and filters, folds, searches and copies what is shown."""

    app: BaseApp
    panes: Panes
    jobs: Jobs
    search_bar: SearchBar

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that only change the view."""
        panes = self.panes
        return {
            Action.NEXT_POINT: Handler(partial(self._move_selection, 1)),
            Action.PREVIOUS_POINT: Handler(partial(self._move_selection, -1)),
            Action.DESELECT: Handler(self._deselect),
            Action.NEXT_PANE: Handler(partial(panes.cycle, 1)),
            Action.PREVIOUS_PANE: Handler(partial(panes.cycle, -1)),
            Action.ZOOM: Handler(panes.toggle_zoom),
            Action.SEARCH: Handler(lambda: self.search_bar.open(panes.current)),
            Action.OUTLINE: Handler(self._show_outline),
            Action.FILTER: Handler(self._choose_filter),
            Action.FOLD: Handler(self._fold, lambda: panes.selected is not None),
            Action.FOLD_ALL: Handler(self._fold_all),
            Action.COPY: Handler(self._copy),
            Action.THEME: Handler(partial(choose_theme, self.app)),
            Action.HELP: Handler(self._show_help),
        }

    def _move_selection(self, by: int) -> None:
        self.panes.select(neighbour(self.panes.summary.subjects, self.panes.selected, by))

    def _deselect(self) -> None:
        self.app.clear_notifications()
        self.panes.select(None)

    def _show_outline(self) -> None:
        spec = self.panes.spec
        document = spec.document
        if document is None or len(document.sections) == 1:
            raise InputError("This spec has no headings.")

        async def jump(line: str) -> None:
            self.panes.switch_to(spec)
            spec.reveal_offset(document.span(int(line), int(line)).start, at_top=True)

        here = document.section_at(document.line_at(spec.offset_in_view))
        finder = Finder("Outline", self._outline_items(document), str(here.start))
        self.jobs.show_dialog(finder, jump)

    def _outline_items(self, document: Document) -> list[Item]:
        """Return an item for each heading, with a count of its points by status."""
        state = self.panes.state
        glyphs_by_line: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for point in filter(self.panes.filter.admits, state.points.values()):
            if spans := passages(state.marks, point.id):
                section = document.section_at(document.line_at(spans[0].start))
                glyphs_by_line[section.start][GLYPHS[point.status]] += 1
        items = []
        for section in document.sections[1:]:
            counts = glyphs_by_line[section.start]
            detail = " ".join(f"{glyph} {number}" for glyph, number in counts.items())
            depth = len(document.lineage(section)) - 1
            within = document.file_at(section.start).name if section.level else ""
            item = Item(str(section.start), section.heading, detail, depth=depth, within=within)
            items.append(item)
        return items

    def _choose_filter(self) -> None:
        current = self.panes.filter
        choices = _filter_choices(current)
        points = self.panes.state.points.values()
        items = []
        for name, choice in choices.items():
            admitted = [point for point in points if choice.filter.admits(point)]
            if admitted or choice.hotkey:
                label = name[0].upper() + name[1:]
                items.append(Item(name, label, str(len(admitted)), choice.hotkey))

        async def use(name: str) -> None:
            self.panes.set_filter(choices[name].filter)
            self.panes.bring_into_view(self.panes.summary)

        shown = str(current) or "every point"
        self.jobs.show_dialog(Menu(f"Show only (now: {shown})", items), use)

    def _fold(self) -> None:
        panes = self.panes
        if panes.selected is not None:
            panes.set_folds(panes.folds.toggled(panes.selected))
            if panes.folds.gathers(panes.selected):
                panes.bring_into_view(panes.summary)
            panes.summary.reveal_selected()
        elif panes.debate.toggle_notes():
            panes.bring_into_view(panes.debate)
        else:
            key = self.app.key(Action.FOLD_ALL)
            raise InputError(f"Select a point first. {key} moves every thread to the Summary.")

    def _fold_all(self) -> None:
        self.panes.set_folds(Folds(not self.panes.folds.everything))
        self.panes.summary.reveal_selected()

    async def _copy(self) -> None:
        copied = self._text_to_copy()
        await self.app.terminal.copy(copied.text)
        self.app.toast(f"Copied {copied.name}.")

    def _text_to_copy(self) -> _Copied:
        panes = self.panes
        state = panes.state
        document = panes.spec.document
        # In the spec pane a drag selects a passage, which is copied as source and not as shown.
        dragged = "" if panes.current is panes.spec else panes.current.dragged_text()
        if dragged:
            return _Copied(dragged, "the selection")
        if document and panes.spec.cursor:
            start, end = panes.spec.cursor
            return _Copied(document.text[start:end], "the passage")
        point = state.points.get(panes.selected or "")
        if document and point:
            return _Copied(handoff_text(point, state, document), f"{point.id}, with its thread")
        if question := state.questions.get(panes.selected or ""):
            parts = thread_parts(question.thread, standalone=True)
            return _Copied("\n\n".join(parts), question.id)
        raise InputError("Select a point or a passage first, or drag over some text.")

    def _show_help(self) -> None:
        self.app.push_screen(HelpDialog(self.app))


def _filter_choices(current: PointFilter) -> dict[str, _FilterChoice]:
    """Return the filters on offer, by name. All but the first change one half of `current`."""
    choices = {
        "every point": _FilterChoice(PointFilter(), "a"),
        "priority HIGH": _FilterChoice(replace(current, lowest=Priority.HIGH), "h"),
        "priority MEDIUM and up": _FilterChoice(replace(current, lowest=Priority.MEDIUM), "m"),
        "any priority": _FilterChoice(replace(current, lowest=Priority.LOW), "l"),
    }
    for name in STATUS_SETS:
        choices[name] = _FilterChoice(replace(current, status=name), _STATUS_HOTKEYS.get(name, ""))
    return choices
