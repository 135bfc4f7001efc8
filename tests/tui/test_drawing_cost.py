"""Drawing costs what is on screen, and the short ways of doing it give what the long ways do."""

import random

import pytest
from rich.style import Style
from rich.text import Text

from benchmarks.generated import generated_spec
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render import code, spec_pieces
from drafthouse_tui.tui.render.rows import styled, text_of, wrapped
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.render.stream import LiveReply
from drafthouse_tui.tui.render.wrapping import CONSOLE, wrap, wrap_with_rich
from drafthouse_tui.tui.timeline import stops
from drafthouse_tui.tui.timeline.widget import Timeline
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from tests.support.debates import RESOLVE, filler_sections
from tests.support.reviews import SPEC, escalate, fix, point
from tests.support.screen import new_record, on_screen

SIZE = (180, 50)
STYLES = [Style(), Style(bold=True), Style(color="red"), Style(color="blue", italic=True)]
ORDINARY = ["a", "to", "word", "gateway", "“é”", "─", " ", " ", " ", "   ", "\n"]
UNUSUAL = ["\t", "漢字", "e\u0301", "\u00a0", "x" * 25]


class Showing(BaseApp):
    """Shows some widgets alone, with the app's themes and no review."""

    def __init__(self, *widgets):
        super().__init__()
        self._shown = widgets

    def compose(self):
        yield from self._shown


def count_calls(monkeypatch, owner, name):
    """Return a list that gains the arguments of each call to `owner.name`."""
    calls = []
    original = getattr(owner, name)

    def counted(*arguments, **options):
        calls.append(arguments)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, counted)
    return calls


def cells_of(row):
    """Return each character of a row with its style, however the row is cut into segments."""
    cells = []
    for text, style, _ in row:
        cells += [(character, style or None) for character in text]
    return cells


@pytest.mark.parametrize("words", [ORDINARY, ORDINARY + UNUSUAL], ids=["ordinary", "unusual"])
def test_wrapping_gives_the_rows_that_rich_gives(words):
    chance = random.Random(1)
    for _ in range(1500):
        chosen = chance.choices(words, k=chance.randrange(25))
        text = styled(*[(word, chance.choice(STYLES)) for word in chosen])
        if chance.random() < 0.3:
            text.stylize(Style(reverse=True), chance.randrange(10), chance.randrange(40))
        width = chance.randrange(2, 40)
        expected = [cells_of(line.render(CONSOLE)) for line in wrap_with_rich(text, width)]
        assert [cells_of(row) for row in wrap(text, width)] == expected, (text.plain, width)


def test_ordinary_text_is_wrapped_without_rich(monkeypatch):
    slow_calls = count_calls(monkeypatch, Text, "wrap")
    rows = wrapped(styled(("● R1-01 ", STYLES[1]), "Nobody owns “refunds”"), 20)
    assert [text_of(row) for row in rows] == ["● R1-01 Nobody owns ", "“refunds”"]
    assert slow_calls == []


async def test_a_long_spec_is_sliced_and_rendered_only_where_it_is_in_view(monkeypatch):
    document = Document(generated_spec(5000), Syntax.MARKDOWN)
    sliced = count_calls(monkeypatch, spec_pieces, "_slices_of")
    rendered = count_calls(monkeypatch, SpecPiece, "render")
    pane = SpecPane()
    pane.styles.height = "1fr"
    async with Showing(pane).run_test(size=SIZE) as pilot:
        pane.show(document, State(), PointFilter())
        await pilot.pause()
    assert 0 < len(set(sliced)) < 10
    assert 0 < len(rendered) < 50


async def test_code_is_coloured_only_after_the_first_frame(monkeypatch):
    lookups = count_calls(monkeypatch, code, "_lexer_for")
    pane = SpecPane()
    pane.styles.height = "1fr"
    async with Showing(pane).run_test(size=SIZE) as pilot:
        pane.show(Document("```python\nreturn 1\n```\n", Syntax.MARKDOWN), State(), PointFilter())
        assert "return 1" in pane.render_line(0).text
        assert lookups == []
        await pilot.pause()
        styles = {segment.text: segment.style for segment in pane.render_line(0)}
        assert styles["return"].color == pilot.app.palette.role(Role.REVIEWER).color


async def test_the_timeline_works_out_only_the_stops_in_view(monkeypatch):
    steps = [
        Step(f"commit {number}", StepKind.TURN, number, Role.REVIEWER, "agent", (), State())
        for number in range(1000)
    ]
    worked_out = count_calls(monkeypatch, stops, "_kind_of")
    timeline = Timeline()
    async with Showing(timeline).run_test(size=SIZE):
        timeline.show(steps, 500, None, None)
        assert "Round 500, reviewer" in timeline.render_line(1).text
    assert len(worked_out) < 30


async def test_the_search_bar_is_empty_until_the_first_search():
    pane = SpecPane()
    bar = SearchBar()
    async with Showing(pane, bar).run_test(size=SIZE) as pilot:
        assert not bar.children
        bar.open(pane)
        await pilot.press("a", "b")
        assert bar.query_one("Input").value == "ab"


async def test_only_what_is_in_view_is_rendered_and_tokens_are_batched(
    spec, agent, server, monkeypatch
):
    rendered = count_calls(monkeypatch, SpecPiece, "render")
    flushes = count_calls(monkeypatch, LiveReply, "pieces")
    spec.write_text(SPEC + filler_sections(5000))
    server.queue(point() + "Words. " * 3000, fix(), RESOLVE)
    async with on_screen(new_record(spec, "compat:m", server.url)) as driver:
        await driver.stopped()
        assert len(driver.screen.query("*")) < 25
        assert len(rendered) < 50
        assert len(flushes) < 600
        rendered.clear()
        await driver.press("[", "[", "]", "]")
        # What is new is the paragraph that the steps mark, and what that pushes into view.
        assert len(rendered) < 5
        rendered.clear()
        await driver.press("[", "[", "]", "]")
        assert rendered == []


@pytest.mark.parametrize(
    "block",
    [
        "```python\n" + "".join(f"x{number} = {number}\n" for number in range(5000)) + "```\n",
        "| a | b |\n|---|---|\n" + "".join(f"| x{number} | {number} |\n" for number in range(5000)),
    ],
    ids=["fence", "table"],
)
async def test_a_huge_block_is_rendered_only_where_it_is_in_view(spec, agent, monkeypatch, block):
    rendered = count_calls(monkeypatch, SpecPiece, "render")
    spec.write_text(f"# Big\n\n{block}")
    agent.says(r1=point(location="Big", quote="x4321"), i1=escalate())
    async with on_screen(new_record(spec, agent.name)) as driver:
        await driver.stopped()
        await driver.press("n")
        assert "x4321" in driver.styled_as(driver.app.palette.passage)
        assert "|" not in driver.text(driver.panes.spec)
        assert sum(piece.source.count("\n") for piece, *_ in rendered) < 500
