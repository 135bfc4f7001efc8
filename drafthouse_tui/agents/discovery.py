"""Finds the agents that are ready here, for the picker and `doctor`. It calls no model."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from drafthouse_tui.agents.api import ollama
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.agents.registry import Kind, offered_backends, open_backend, plugins
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.errors import InputError


@dataclass(frozen=True)
class Found:
    """Describes an agent that is ready to be called."""

    name: str
    """What to give to --reviewer."""
    agent: AgentSpec
    account: Account


@dataclass(frozen=True)
class NotReady:
    """Says why an agent cannot be called as things stand."""

    name: str
    problem: str


def find_agents(catalog: AgentCatalog) -> list[Found | NotReady]:
    """Try every agent whose name alone is enough to use it, and every model that Ollama has.

    This blocks while the CLIs say whether they are logged in.
    """
    names = [
        *_backends_of(Kind.RULES),
        *catalog.agents,
        *_backends_of(Kind.AGENT_CLI),
        *_backends_of(Kind.VENDOR_API),
        *plugins(),
    ]
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(partial(_probe, catalog), dict.fromkeys(names)))
    return found + _ollama_models(catalog)


def _backends_of(kind: Kind) -> list[str]:
    return [declaration.name for declaration in offered_backends() if declaration.kind is kind]


def _probe(catalog: AgentCatalog, name: str) -> Found | NotReady:
    try:
        (agent,) = catalog.resolve([name])
        return Found(name, agent, open_backend(agent).account())
    except InputError as error:
        return NotReady(name, Redactor().clean(str(error)))


def _ollama_models(catalog: AgentCatalog) -> list[Found | NotReady]:
    if not (shutil.which("ollama") or os.environ.get("OLLAMA_HOST")):
        return [NotReady("ollama", "ollama was not found on the PATH, and OLLAMA_HOST is not set.")]
    # Resolving any model's name gives the server's address.
    any_model = _probe(catalog, "ollama:any")
    if isinstance(any_model, NotReady):
        return [NotReady("ollama", any_model.problem)]
    server = ollama.Server(str(any_model.agent.base_url))
    if models := server.models():
        return [_probe(catalog, f"ollama:{model}") for model in models]
    problem = f"No Ollama with a model answers at {server.address}. Start it, and pull a model."
    return [NotReady("ollama", problem)]
