"""`doctor` says which agents are ready, without calling a model."""

from tests.support.agents import KEY


def test_doctor_says_what_is_ready_and_calls_no_model(seats, server, monkeypatch):
    server.is_ollama = True
    monkeypatch.delenv("OPENAI_API_KEY")
    result = seats.cli("doctor")
    rows = {line.split()[1]: line for line in result.out.splitlines() if line[:1] in ("✓", "✗")}
    not_ready = [name for name, row in rows.items() if row[0] == "✗"]
    assert not_ready == ["claude", "codex", "gemini-cli", "opencode", "openai"]
    assert "paid by the key in ANTHROPIC_API_KEY" in rows["anthropic"]
    assert "npm install" in rows["claude"]
    assert "ollama:tiny:1b" in rows
    assert result.code == 0
    assert server.requests == []
    assert KEY not in result.out
    seats.configure("nonsense = 1")
    assert "✗ config" in seats.cli("doctor").out
