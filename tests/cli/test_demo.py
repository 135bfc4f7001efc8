"""The headless demo says that it is scripted, and plays only on its own spec."""

import pytest


@pytest.mark.parametrize(("option", "words"), [(1, "deleted 120 days"), (2, "up to 30 days")])
def test_the_demo_says_it_is_scripted_and_acts_on_either_ruling(cli, monkeypatch, option, words):
    monkeypatch.setattr("drafthouse_tui.agents.demo.SECONDS_A_WORD", 0)
    first = cli("demo")
    assert first.code == 0
    assert "Scripted demo" in first.out
    assert "needs_human" in first.out
    cli("decide", "last", "R1-02", "--option", option)
    cli("decide", "last", "R1-07", "--fix", "800 ms")
    result = cli("resume", "last", "--json")
    assert result.outcome == "clean"
    assert words in result.file("spec.md")
    assert "Checkout answers within 800 ms, for" in result.file("spec.md")
    assert result.json["warnings"] == []


def test_the_demo_cannot_be_seated_on_another_spec(cli, spec):
    assert "no agent called 'demo'" in cli(spec, "--reviewer", "demo").err
