"""The agents on this machine, for the picker and for `doctor`. No model is called."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from drafthouse_tui.agents.api.ollama import Server
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.agents.registry import AGENT_CLIS, VENDOR_APIS, open_backend, plugins
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.errors import InputError


@dataclass(frozen=True)
class Found:
    name: str
    """What to give to --reviewer."""
    spec: AgentSpec
    account: Account


@dataclass(frozen=True)
class NotReady:
    name: str
    problem: str


def find_agents(catalog: AgentCatalog) -> list[Found | NotReady]:
    """This blocks while the CLIs say whether they are logged in."""
    names = dict.fromkeys([RULES_ACTOR, *catalog.agents, *AGENT_CLIS, *VENDOR_APIS, *plugins()])
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(partial(_probe, catalog), names))
    return found + _ollama_models(catalog)


def _probe(catalog: AgentCatalog, name: str) -> Found | NotReady:
    try:
        (spec,) = catalog.resolve([name])
        return Found(name, spec, open_backend(spec).account())
    except InputError as error:
        return NotReady(name, Redactor().clean(str(error)))


def _ollama_models(catalog: AgentCatalog) -> list[Found | NotReady]:
    if not (shutil.which("ollama") or os.environ.get("OLLAMA_HOST")):
        return [NotReady("ollama", "ollama was not found on the PATH, and OLLAMA_HOST is not set.")]
    any_model = _probe(catalog, "ollama:any")
    if isinstance(any_model, NotReady):
        return [NotReady("ollama", any_model.problem)]
    address = str(any_model.spec.base_url).removesuffix("/v1")
    found = [_probe(catalog, f"ollama:{model}") for model in Server(address, "", "").models()]
    return found or [
        NotReady(
            "ollama", f"No Ollama with a model answers at {address}. Start it, and pull a model."
        )
    ]
