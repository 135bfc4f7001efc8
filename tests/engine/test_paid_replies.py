"""A reply that was paid for is put on record, even if DraftHouse breaks on it."""

from drafthouse_tui.cli.main import main
from drafthouse_tui.store.catalog import all_reviews
from tests.support.reviews import escalate, point


def test_a_judges_reply_is_kept_when_reading_it_breaks(review, new_agent, monkeypatch, capsys):
    def broken(reply, choices):
        raise RuntimeError("a bug")

    review(r1=point(), i1=escalate())
    monkeypatch.setattr("drafthouse_tui.engine.run.consultations.read_choice", broken)
    judge = new_agent("judge", j1="Safer.\nOUTCOME: A")
    main(["resume", "last", "--judge", judge.name, "--json"])
    assert "internal error" in capsys.readouterr().err
    (folder,) = all_reviews()
    (reply,) = folder.glob("turns/*-advice.reply.md")
    assert "Safer." in reply.read_text()
