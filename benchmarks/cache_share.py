"""The share of input bytes that repeat an earlier request's cached prefix, in a three-round review of a 25 KB spec.

The real SDKs send the requests, and the tests' loopback server records them. A byte counts if it lies in a prefix that
this request marks for caching and that an earlier one marked too. That is what a vendor could serve from its cache;
whether it does is not measured.
"""

import asyncio
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.store.record import Record
from tests.support.model_server import ModelServer
from tests.support.reviews import answer, fix, point

Parts = list[tuple[str, bool]]
"""A request's texts in order, and whether a cache breakpoint follows each."""

SPEC_BYTES = 25_000
# The points that each round's reviewer raises. Every one is fixed, so the spec changes in every round.
RAISED = ([2, 9, 17, 24, 31, 38], [5, 28], [12])
REASON = (
    "A caller that meets this limit under load has no way to recover, and its request is lost. " * 4
)


def generated_spec() -> str:
    text = "# Generated design\n"
    number = 0
    while len(text) < SPEC_BYTES:
        number += 1
        filler = (
            f"Part {number} passes each request on, and keeps the answer until it has been read. "
            * 7
        )
        text += f"\n## {number} Part\n\nThe limit of part {number} is unknown.\n\n{filler}\n"
    return text


def replies() -> Iterator[str]:
    confirmations = ""
    for round_number, parts in enumerate(RAISED, 1):
        ids = {f"R{round_number}-{n:02}": part for n, part in enumerate(parts, 1)}
        raised = (
            point(f"Part {n} has no limit", location=f"§{n}", quote=f"limit of part {n} is")
            for n in parts
        )
        yield confirmations + "".join(f"{text}{REASON}\n\n" for text in raised)
        yield "".join(
            fix(id, f"part {n} is unknown", f"part {n} is ten a second", f"§{n}") + REASON + "\n"
            for id, n in ids.items()
        )
        confirmations = "".join(answer(id, "RESOLVED") for id in ids)
    yield confirmations


class Recorder(ModelServer):
    def parts(self, backend: str, body: dict[str, Any]) -> Parts:
        if backend == "anthropic":
            blocks = [*body["system"], *body["messages"][0]["content"]]
            return [(block["text"], "cache_control" in block) for block in blocks]
        if backend == "openai":
            blocks = body["input"][0]["content"]
            return [
                (body["instructions"], False),
                *((b["text"], "prompt_cache_breakpoint" in b) for b in blocks),
            ]
        cache = self.caches_ever.get(body.get("cachedContent"))
        start = cache or {"systemInstruction": body["systemInstruction"], "contents": []}
        cached = "".join(
            content["parts"][0]["text"]
            for content in (start["systemInstruction"], *start["contents"])
        )
        return [(cached, cache is not None), (body["contents"][0]["parts"][0]["text"], False)]


def repeated_share(requests: list[Parts]) -> float:
    cached: set[str] = set()
    repeated = total = 0
    for parts in requests:
        prefixes = [
            "".join(text for text, _ in parts[: n + 1])
            for n, (_, marked) in enumerate(parts)
            if marked
        ]
        repeated += max(
            (len(prefix.encode()) for prefix in prefixes if prefix in cached), default=0
        )
        total += sum(len(text.encode()) for text, _ in parts)
        cached.update(prefixes)
    return repeated / total


def measure(backend: str, folder: Path) -> tuple[int, float]:
    (spec := folder / "spec.md").write_text(generated_spec())
    with Recorder() as server:
        server.queue(*replies())
        setup = Setup(reviewers=tuple(AgentCatalog().resolve([backend], server.url)))
        with closing(Record.create(spec, setup)) as record:
            asyncio.run(Runner(Review(record), lambda notice: None).run())
        if record.state.stopped is None or record.state.stopped.outcome != "clean":
            raise SystemExit(f"The {backend} review did not go as scripted: {record.state.failure}")
        requests = [server.parts(backend, request["body"]) for request in server.requests]
    return len(requests), repeated_share(requests)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keys = dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], "dummy")
        environment = {"PATH": os.environ["PATH"], "HOME": scratch, **keys}
        os.environ.clear()
        os.environ.update(environment)
        for name in ("anthropic", "openai", "gemini"):
            calls, share = measure(name, Path(scratch))
            print(f"{name:10} {calls} requests   {share:.1%} of input bytes repeat a cached prefix")
