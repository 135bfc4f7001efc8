"""Holds the small apps that `speed.py` runs: baselines.py empty | repaint | stock | pane."""

import sys

from textual.app import App


def empty() -> App:
    """Return the smallest app that draws anything."""
    from textual.widgets import Static

    class Empty(App):
        """Draws one word."""

        def compose(self):
            yield Static("READY")

    return Empty()


def repaint() -> App:
    """Return an app in which a key swaps every row for a ready-made one, in nine colours."""
    from rich.segment import Segment
    from rich.style import Style
    from textual.strip import Strip
    from textual.widget import Widget

    colours = ("#d8dde6", "#7fb4f5", "#929bab")
    styles = [Style(color=colour, bgcolor="#14171d") for colour in colours] * 3

    def row(page: int, y: int) -> Strip:
        return Strip([Segment(f"READY {page} {y}".ljust(20), style) for style in styles])

    pages = []
    for page in (0, 1):
        pages.append([row(page, y) for y in range(50)])

    class Rows(Widget):
        """Draws the page that is in front."""

        def render_line(self, y):
            return pages[0][y]

    class Repaint(App):
        """Swaps the two pages at each key."""

        def compose(self):
            yield Rows()

        def on_key(self):
            pages.reverse()
            self.query_one(Rows).refresh()

    return Repaint()


def document(*, stock: bool) -> App:
    """Return an app in which a key shows the next version of a spec, and then says DONE."""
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
        """Holds the widget that is being measured."""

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
    apps = {
        "empty": empty,
        "repaint": repaint,
        "stock": lambda: document(stock=True),
        "pane": lambda: document(stock=False),
    }
    apps[sys.argv[1]]().run()
