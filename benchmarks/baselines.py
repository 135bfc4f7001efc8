"""The small apps that `speed.py` runs: baselines.py empty | repaint | stock | pane."""

import sys

from textual.app import App


def empty() -> App:
    from textual.widgets import Static

    class Empty(App):
        def compose(self):
            yield Static("READY")

    return Empty()


def repaint() -> App:
    """Each key swaps every row for one that was built in advance, with nine runs of colour."""
    from rich.segment import Segment
    from rich.style import Style
    from textual.strip import Strip
    from textual.widget import Widget

    styles = [
        Style(color=colour, bgcolor="#14171d") for colour in ("#d8dde6", "#7fb4f5", "#929bab")
    ] * 3
    pages = [
        [
            Strip([Segment(f"READY {page} {y}".ljust(20), style) for style in styles])
            for y in range(50)
        ]
        for page in (0, 1)
    ]

    class Rows(Widget):
        def render_line(self, y):
            return pages[0][y]

    class Repaint(App):
        def compose(self):
            yield Rows()

        def on_key(self):
            pages.reverse()
            self.query_one(Rows).refresh()

    return Repaint()


def document(*, stock: bool) -> App:
    """Each key shows the next version of a 2,000-line spec, and says DONE once that is painted."""
    from textual.containers import VerticalScroll
    from textual.widgets import Markdown, Static

    from benchmarks.generated import generated_spec
    from drafthouse_tui.debate.state import State
    from drafthouse_tui.spec.document import read_document
    from drafthouse_tui.tui.base_app import BaseApp
    from drafthouse_tui.tui.point_filter import PointFilter
    from drafthouse_tui.tui.widgets.spec_pane import SpecPane

    versions = (generated_spec(2000, version) for version in range(100))

    class Host(BaseApp):
        CSS = "SpecPane, VerticalScroll { width: 90; height: 1fr; }"

        def compose(self):
            yield VerticalScroll(Markdown()) if stock else SpecPane()
            yield Static("READY")

        async def on_key(self):
            if stock:
                await self.query_one(Markdown).update(next(versions))
            else:
                self.query_one(SpecPane).show(read_document(next(versions)), State(), PointFilter())
            self.call_after_refresh(self.terminal.set_title, f"DONE {self.terminal.title}")

    return Host()


if __name__ == "__main__":
    kind = sys.argv[1]
    (
        empty()
        if kind == "empty"
        else repaint()
        if kind == "repaint"
        else document(stock=kind == "stock")
    ).run()
