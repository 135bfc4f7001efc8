"""Measures the share of input bytes that repeat an earlier request's cached prefix.

The review has three rounds and a 25 KB spec. The real SDKs send the requests, and the tests'
loopback server records them. A byte counts if it lies in a prefix that this request marks for
caching and that an earlier one marked too. That is what a vendor could serve from its cache;
whether it does is not measured.
"""

import asyncio
import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.files.original import Design
from drafthouse_tui.store.record import Record
from tests.support.model_server import ModelServer
from tests.support.reviews import answer, fix, point

SPEC_BYTES = 25_000
# The parts in which each round's reviewer raises a point. All are fixed, so every round edits.
RAISED = ([2, 9, 17, 24, 31, 38], [5, 28], [12])
REASON = 4 * (
    "A caller that meets this limit under load has no way to recover, and its request is lost. "
)


class Part(NamedTuple):
    """Holds one text of a request."""

    text: str
    ends_cached_prefix: bool


def generated_spec() -> str:
    """Return a spec of numbered parts, each with one unknown limit."""
    text = "# Generated design\n"
    number = 0
    while len(text) < SPEC_BYTES:
        number += 1
        filler = (
            f"Part {number} passes each request on, and keeps the answer until it has been read. "
        )
        text += f"\n## {number} Part\n\nThe limit of part {number} is unknown.\n\n{filler * 7}\n"
    return text


def replies() -> Iterator[str]:
    """Yield the replies of the whole debate, in order."""
    verdicts = ""
    for round_number, parts in enumerate(RAISED, 1):
        reviewer_reply = verdicts
        implementer_reply = ""
        verdicts = ""
        for index, part in enumerate(parts, 1):
            point_id = f"R{round_number}-{index:02}"
            location = f"§{part}"
            raised = point(
                f"Part {part} has no limit", location=location, quote=f"limit of part {part} is"
            )
            fixed = fix(
                point_id, f"part {part} is unknown", f"part {part} is ten a second", location
            )
            reviewer_reply += f"{raised}{REASON}\n\n"
            implementer_reply += f"{fixed}{REASON}\n"
            verdicts += answer(point_id, "RESOLVED")
        yield reviewer_reply
        yield implementer_reply
    yield verdicts


def parts_of(backend: str, body: dict[str, Any], server: ModelServer) -> list[Part]:
    """Return the texts of one request, in the order in which a vendor reads them."""
    if backend == "anthropic":
        blocks = [*body["system"], *body["messages"][0]["content"]]
        return [Part(block["text"], "cache_control" in block) for block in blocks]
    if backend == "openai":
        blocks = body["input"][0]["content"]
        parts = [Part(block["text"], "prompt_cache_breakpoint" in block) for block in blocks]
        return [Part(body["instructions"], False), *parts]
    cache = server.caches_ever.get(body.get("cachedContent"))
    contents = (
        [body["systemInstruction"]]
        if cache is None
        else [cache["systemInstruction"], *cache["contents"]]
    )
    start = "".join(content["parts"][0]["text"] for content in contents)
    return [Part(start, cache is not None), Part(body["contents"][0]["parts"][0]["text"], False)]


def repeated_share(requests: list[list[Part]]) -> float:
    """Return the share of all bytes that lie in a prefix that an earlier request had cached."""
    cached: set[str] = set()
    repeated = 0
    total = 0
    for parts in requests:
        text = ""
        prefixes = []
        for part in parts:
            text += part.text
            if part.ends_cached_prefix:
                prefixes.append(text)
        hits = [len(prefix.encode()) for prefix in prefixes if prefix in cached]
        repeated += max(hits, default=0)
        total += len(text.encode())
        cached.update(prefixes)
    return repeated / total


def requests_of_a_review(backend: str, folder: Path) -> list[list[Part]]:
    """Run the debate through one backend, and return what it sent."""
    spec = folder / "spec.md"
    spec.write_text(generated_spec())
    with ModelServer() as server:
        server.queue(*replies())
        setup = Setup(reviewers=tuple(AgentCatalog().resolve([backend], server.url)))
        with closing(Record.create(Design.of_file(spec), setup)) as record:
            asyncio.run(Runner(Review(record), lambda progress: None).run())
        if record.state.stopped is None or record.state.stopped.outcome != "clean":
            raise SystemExit(f"The {backend} review did not go as scripted: {record.state.failure}")
        return [parts_of(backend, request["body"], server) for request in server.requests]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keys = dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], "dummy")
        environment = {"PATH": os.environ["PATH"], "HOME": scratch, **keys}
        os.environ.clear()
        os.environ.update(environment)
        for name in ("anthropic", "openai", "gemini"):
            requests = requests_of_a_review(name, Path(scratch))
            share = repeated_share(requests)
            print(
                f"{name:10} {len(requests)} requests   {share:.1%} of input repeats a cached prefix"
            )
