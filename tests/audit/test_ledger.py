"""The ledger links every call to its reason, and no call is made off the record."""

import asyncio
import json
from contextlib import closing

import pytest

from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.errors import StorageError
from drafthouse_tui.text import sha256
from tests.support.debates import REPAIRED_DEBATE
from tests.support.reviews import APPROVE, ROOT, git
from tests.support.screen import new_record


def test_the_ledger_chains_each_result_to_its_dispatch_and_its_reason(review, cli):
    review(**REPAIRED_DEBATE)
    cli("decide", "last", "R1-02", "--dismiss", "Out of scope.")
    result = cli("show", "last", "--json")
    # A line names its cause by line number, which counts from 1.
    lines = [None, *map(json.loads, result.file("ledger.jsonl").splitlines())]
    reasons = []
    results = [line for line in lines[1:] if line["kind"] == "result"]
    for line in results:
        dispatch = lines[line["cause"]]
        assert sha256(result.file(line["reply_file"])) == line["reply_sha256"]
        assert sha256(result.file(line["prompt_file"])) == dispatch["prompt_sha256"]
        assert dispatch["backend"] == "command"
        reasons.append(lines[dispatch["cause"]]["reason"].partition(":")[0])
    assert reasons == [
        "The reviewer has not read the spec yet.",
        "The implementer has to answer R1-01, R1-02, in turn 1 of 3.",
        "Its reply needs repair",
        "The reviewer has to check the answers on R1-01.",
    ]
    (ruling,) = (line for line in lines[1:] if line["kind"] == "action")
    assert ruling["point"] == "R1-02"
    assert ruling["decision"] == "dismiss"
    assert ruling["text"] == "Out of scope."
    assert ruling["by"]
    manual = (ROOT / "docs/audit-a-review.md").read_text()
    for line in lines[1:]:
        assert {field for field in line if f"`{field}`" not in manual} == set()
    assert git(result.folder, "status", "--porcelain") == ""


def kind_of(line):
    """Name what a listener heard: an operation's stage, a failure, or a ledger line's kind."""
    if hasattr(line, "stage"):
        return line.stage
    if getattr(line, "failure", None):
        return "failure"
    return line.kind


def broken_listener(line):
    """Fail on every line, as a listener with a bug would."""
    raise ZeroDivisionError


async def test_a_failed_ledger_write_stops_the_review_and_no_other_listener_can(spec, agent):
    agent.says(r1=["<<EXIT 1>>", APPROVE])
    with closing(new_record(spec, agent.name)) as record:
        heard = []
        review = Review(record)
        record.journal.listeners[:0] = [broken_listener, heard.append]
        (record.folder / ".git/drafthouse-operations.jsonl").unlink()
        for name in ("operations.jsonl", "ledger-journal"):
            (record.folder / f".git/drafthouse-{name}").mkdir()
        with pytest.raises(StorageError, match="off the record"):
            await Runner(review, lambda notice: None).run()
        assert agent.calls == []
        (record.folder / ".git/drafthouse-ledger-journal").rmdir()
        for _ in range(2):
            await Runner(review, lambda notice: None).run()
        await asyncio.to_thread(review.finish)
    assert record.state.stopped.outcome == "clean"
    kinds = [kind_of(line) for line in heard]
    once = ["start", "activation", "routing", "dispatch"]
    assert kinds[3:] == [
        *once,
        "failure",
        "activation",
        "end",
        *once,
        "result",
        "termination",
        "end",
    ]
