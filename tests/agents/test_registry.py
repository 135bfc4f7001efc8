"""Checks the table of backends: its rows, the names that it resolves, and how little it imports."""

import re
import subprocess
import sys
from importlib import import_module

import pytest

from drafthouse_tui.agents import prices, registry
from drafthouse_tui.agents.base import AgentSpec, Backend
from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.agents.registry import Declaration, Kind
from drafthouse_tui.cli.help_texts import COMMANDS
from drafthouse_tui.errors import InputError
from tests.support.agents import VENDORS


@pytest.mark.parametrize("row", registry.BUILT_IN.values(), ids=registry.BUILT_IN)
def test_each_row_names_a_backend_class_and_models_that_have_a_price(row):
    module_name, _, class_name = row.location.partition(":")
    module = import_module(f"drafthouse_tui.agents.{module_name}")
    assert issubclass(getattr(module, class_name), Backend)
    if model := row.default_model or row.likely_model:
        assert prices.context_window(AgentSpec(backend=row.name, label=row.name, model=model))


def test_every_vendor_is_in_the_shared_suite():
    vendors = [row.name for row in registry.BUILT_IN.values() if row.kind is Kind.VENDOR_API]
    assert sorted(vendors) == sorted(VENDORS), "add it to VENDORS in tests/support/agents.py"


@pytest.mark.parametrize("row", registry.offered_backends(), ids=lambda row: row.name)
def test_the_help_lists_every_backend(row):
    assert re.search(rf"^  '?{row.name}\b", COMMANDS["review"].epilog, re.MULTILINE)


def test_names_keys_and_errors_follow_from_a_backends_row(monkeypatch):
    # No call is made. A real backend has a class of its own, which knows its vendor's address.
    row = Declaration(
        name="acme",
        kind=Kind.VENDOR_API,
        location="api.openai:OpenAIBackend",
        key_variables=("ACME_API_KEY",),
        default_model="acme-1",
        model_pattern=r"acme-\d+",
    )
    monkeypatch.setitem(registry.BUILT_IN, row.name, row)
    by_backend, by_model = AgentCatalog().resolve(["acme", "acme-2"])
    assert by_backend.label == "acme:acme-1"
    assert by_model.label == "acme:acme-2"
    with pytest.raises(InputError, match="Set ACME_API_KEY"):
        registry.open_backend(by_backend)
    with pytest.raises(InputError, match=r"no agent called .* acme,"):
        AgentCatalog().resolve(["nobody"])


@pytest.mark.parametrize("reviewer", ["command:cat", "acp:cat"])
def test_planning_a_review_with_a_command_imports_no_sdk_and_no_price_list(spec, reviewer):
    script = f"""
import sys
from pathlib import Path
from drafthouse_tui.config.files import load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start import requests, starting

request = requests.StartReview(Path({str(spec)!r}), Flags(reviewer=[{reviewer!r}]))
starting.plan(request, load_config())
print(*sys.modules)
"""
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"acp", "anthropic", "openai", "google", "httpx2", "genai_prices", "jsonschema", "mcp"}
    assert heavy.isdisjoint(imported)
    assert "drafthouse_tui.agents.tools.toolbox" not in imported


def test_a_bare_model_name_goes_to_its_vendor_else_to_compat():
    names = [
        "claude-haiku-5-5",
        "gpt-6-luna",
        "gemini-4-argon",
        "gemini-cli",
        "qwen3:8b",
        "gpt-oss-20b",
    ]
    agents = AgentCatalog().resolve(names, "http://127.0.0.1:1/v1")
    assert [agent.backend for agent in agents] == [
        "anthropic",
        "openai",
        "gemini",
        "gemini-cli",
        "compat",
        "compat",
    ]
    assert [bool(agent.base_url) for agent in agents] == [False] * 4 + [True] * 2
