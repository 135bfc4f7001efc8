"""Finding things, and arranging the panes."""

from collections import Counter
from dataclasses import replace

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.help import HelpDialog
from drafthouse_tui.tui.dialogs.menu import Finder, Item, Menu
from drafthouse_tui.tui.dialogs.theme_menu import choose_theme
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.point_filter import STATUS_SETS, PointFilter
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.views.handoff import handoff_text
from drafthouse_tui.views.markdown import thread_parts
from drafthouse_tui.views.wording import GLYPHS

_FILTER_KEYS = {"unfinished": "u", "finished": "d", "flagged": "f"}


def neighbour(ids: list[str], current: str | None, by: int) -> str | None:
    if not ids:
        return None
    return ids[(ids.index(current) + by) % len(ids)] if current in ids else ids[0 if by > 0 else -1]


class ViewControls(Controls):
    def do_next_point(self) -> None:
        self.panes.select(neighbour(self.panes.summary.subjects, self.panes.selected, 1))

    def do_previous_point(self) -> None:
        self.panes.select(neighbour(self.panes.summary.subjects, self.panes.selected, -1))

    def do_deselect(self) -> None:
        self.app.clear_notifications()
        self.panes.select(None)

    def do_next_pane(self) -> None:
        self.panes.cycle(1)

    def do_previous_pane(self) -> None:
        self.panes.cycle(-1)

    def do_zoom(self) -> None:
        self.panes.toggle_zoom()

    def do_search(self) -> None:
        self.desk.screen.query_one(SearchBar).open(self.panes.current)

    def do_outline(self) -> None:
        spec = self.panes.spec
        state = self.panes.state
        if (document := spec.document) is None or len(document.sections) == 1:
            raise InputError("This spec has no headings.")
        marks: dict[int, Counter[str]] = {}
        for point in filter(self.panes.filter.admits, state.points.values()):
            if spans := passages(state.marks, point.id):
                section = document.section_at(document.line_at(spans[0].start))
                marks.setdefault(section.start, Counter())[GLYPHS[point.status]] += 1
        items = [
            Item(
                str(section.start),
                section.heading,
                " ".join(
                    f"{glyph} {number}"
                    for glyph, number in marks.get(section.start, Counter()).items()
                ),
                depth=len(document.lineage(section)) - 1,
            )
            for section in document.sections[1:]
        ]

        async def jump(line: str) -> None:
            self.panes.switch_to(spec)
            spec.reveal_offset(document.span(int(line), int(line)).start, at_top=True)

        here = document.section_at(document.line_at(spec.offset_in_view))
        self.desk.show(Finder("Outline", items, str(here.start)), jump)

    def do_filter(self) -> None:
        now = self.panes.filter
        points = self.panes.state.points.values()
        choices = {"every point": (PointFilter(), "a")}
        choices |= {"priority HIGH": (replace(now, lowest=Priority.HIGH), "h")}
        choices |= {"priority MEDIUM and up": (replace(now, lowest=Priority.MEDIUM), "m")}
        choices |= {"any priority": (replace(now, lowest=Priority.LOW), "l")}
        choices |= {
            name: (replace(now, status=name), _FILTER_KEYS.get(name, "")) for name in STATUS_SETS
        }
        items = [
            Item(name, name[0].upper() + name[1:], str(number), key)
            for name, (wanted, key) in choices.items()
            if (number := sum(map(wanted.admits, points))) or key
        ]

        async def use(name: str) -> None:
            self.panes.set_filter(choices[name][0])
            self.panes.bring_into_view(self.panes.summary)

        self.desk.show(Menu(f"Show only (now: {str(now) or 'every point'})", items), use)

    def can_fold(self) -> bool:
        return self.panes.selected is not None

    def do_fold(self) -> None:
        if self.panes.selected is not None:
            self.panes.set_folds(self.panes.folds.toggled(self.panes.selected))
        elif self.panes.debate.toggle_notes():
            self.panes.bring_into_view(self.panes.debate)
        else:
            raise InputError(
                f"Select a point first. {self.app.key('fold_all')} folds every thread."
            )

    def do_fold_all(self) -> None:
        self.panes.set_folds(Folds(not self.panes.folds.everything))

    async def do_copy(self) -> None:
        panes = self.panes
        state = self.panes.state
        document = self.panes.spec.document
        if panes.current is not panes.spec and (text := panes.current.dragged_text()):
            what = "the selection"
        elif document and panes.spec.cursor:
            what = "the passage"
            text = document.text[slice(*panes.spec.cursor)]
        elif document and (point := state.points.get(panes.selected or "")):
            what = f"{point.id}, with its thread"
            text = handoff_text(point, state, document)
        elif question := state.questions.get(panes.selected or ""):
            what = question.id
            text = "\n\n".join(thread_parts(question.thread, standalone=True))
        else:
            raise InputError("Select a point or a passage first, or drag over some text.")
        await self.app.terminal.copy(text)
        self.app.toast(f"Copied {what}.")

    def do_theme(self) -> None:
        choose_theme(self.app)

    def do_help(self) -> None:
        self.app.push_screen(HelpDialog(self.app))

    async def do_quit(self) -> None:
        await self.desk.close()
        if self.desk.screen.is_active:
            self.desk.screen.dismiss(None)
