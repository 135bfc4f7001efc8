"""What the panes cost, as ratios within this run: `make benchmarks`.

Times are process CPU, with Textual's headless driver at 180x50, from an action until the app is idle again.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from statistics import median

from textual.app import App, ComposeResult
from textual.containers import VerticalScroll
from textual.pilot import Pilot
from textual.widget import Widget
from textual.widgets import Markdown

from drafthouse_tui.agents.base import Text
from drafthouse_tui.debate.events import Assumption
from drafthouse_tui.debate.routing import Turn
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.debate.vocabulary import CallPurpose, Role
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.engine.notices import CallStarted
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.tui.widgets.debate_pane import FLUSH_SECONDS, DebatePane
from drafthouse_tui.tui.widgets.spec_pane import SpecPane

SECTION = """\
## Part {n}

Part {n} sends each **request** to the `gateway`, and
keeps the answer until the client has read it.

- The first case of part {n}
  - and what follows from it
- The second case

| Field | Meaning |
|---|---|
| `id` | Number {n} |

```python
def handle_{n}(request):
    return request.id
```

A closing paragraph for part {n}.

"""


class Host(App[None]):
    CSS = "Screen > * { width: 90; height: 1fr; }"

    def __init__(self, widget: Widget) -> None:
        super().__init__()
        self.widget = widget

    def compose(self) -> ComposeResult:
        yield self.widget


def generated_spec(lines: int, version: int = 0) -> str:
    text = "".join(SECTION.format(n=f"{lines}x{n}") for n in range(lines // SECTION.count("\n")))
    return text.replace("each **request**", f"version {version} of each **request**", 5)


async def cpu(pilot: Pilot[None], action: Callable[[], Awaitable[object] | None]) -> float:
    started = time.process_time()
    if pending := action():
        await pending
    await pilot.pause()
    return time.process_time() - started


async def load_and_swap(lines: int, *, stock: bool) -> tuple[float, float]:
    pane, markdown = SpecPane(), Markdown()

    def show(version: int) -> Callable[[], Awaitable[object] | None]:
        text = generated_spec(lines, version)
        return (lambda: markdown.update(text)) if stock else (lambda: pane.show(read_document(text), State()))

    async with Host(VerticalScroll(markdown) if stock else pane).run_test(size=(180, 50)) as pilot:
        load, *swaps = [await cpu(pilot, show(version)) for version in range(2 if stock else 8)]
    return load, median(swaps)


async def per_token(entries: int) -> float:
    stamps = {"round": 1, "role": Role.REVIEWER, "actor": "a", "time": datetime.now(UTC)}
    history = tuple(Entry(f"E{n}", Assumption(seq=n, text=f"Assumption {n}.", **stamps)) for n in range(entries))
    pane, batches, batch = DebatePane(), 60, 10

    async def stream() -> None:
        for number in range(batches):
            for _ in range(batch):
                pane.add_to_reply(Text("word "))
            pane.add_to_reply(Text("\n" * (number % 5 == 0)))
            await asyncio.sleep(FLUSH_SECONDS)

    async with Host(pane).run_test(size=(180, 50)) as pilot:
        pane.show([Step("", StepKind.TURN, 1, Role.REVIEWER, "a", history, State())], None)
        pane.start_reply(CallStarted(Turn(Role.IMPLEMENTER, 1), "a", CallPurpose.TURN))
        await pilot.pause()
        return await cpu(pilot, stream) / (batches * batch)


def report(what: str, ours: float, against: str, baseline: float) -> None:
    print(f"{what:34} {ours * 1000:8.2f} ms   {against:22} {baseline * 1000:9.2f} ms   ratio {ours / baseline:.3f}")


async def main() -> None:
    await load_and_swap(100, stock=False)  # pays for the imports that first use brings
    few, many = await per_token(200), await per_token(20_000)
    (load, swap), (_, big_swap) = await load_and_swap(2000, stock=False), await load_and_swap(20_000, stock=False)
    stock_load, stock_swap = await load_and_swap(2000, stock=True)
    report("Load, 2,000 lines", load, "stock Markdown widget", stock_load)
    report("Swap, 2,000 lines", swap, "stock Markdown widget", stock_swap)
    report("Swap, 20,000 lines", big_swap, "at 2,000 lines", swap)
    report("Streamed token, 20,000 entries", many, "at 200 entries", few)


if __name__ == "__main__":
    asyncio.run(main())
