"""Asks OpenCode which model the person has set up, where that is served, and who pays for it."""

import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from pathlib import Path
from string import Template
from typing import NamedTuple

from drafthouse_tui.agents.acp.opencode.settings import Json, isolate
from drafthouse_tui.agents.addresses import host_of, proxy_for, through_proxy
from drafthouse_tui.agents.base import Account, Price
from drafthouse_tui.agents.process import environment_with
from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line

PROGRAM = "opencode"
TESTED_VERSION = "1.19.5"

_ANSWER_SECONDS = 60
# Asking takes seconds, and the picker, the start of a review and its first call all ask.
_KEPT_SECONDS = 60
_HOW_TO_NAME = "Name one as opencode:PROVIDER/MODEL; 'opencode models' lists them."
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LONGEST_ERROR = 400
# How OpenCode shows an address that has a password in it.
_HIDDEN = "***"


class _Sdk(NamedTuple):
    """Says where one of OpenCode's client libraries goes when the provider has no address."""

    url: str
    variable: str = ""


_SDKS = {
    "@ai-sdk/anthropic": _Sdk("https://api.anthropic.com", "ANTHROPIC_BASE_URL"),
    "@ai-sdk/openai": _Sdk("https://api.openai.com", "OPENAI_BASE_URL"),
    "@ai-sdk/google": _Sdk("https://generativelanguage.googleapis.com"),
}


class _Credential(Enum):
    """Says what OpenCode pays with. Each value finishes "paid by ...", given the provider."""

    CONFIGURED_KEY = "the key for {} in OpenCode's config"
    STORED_KEY = "the key for {} that OpenCode keeps"
    SUBSCRIPTION = "OpenCode's login to {}"
    FOUND = "whatever key or account for {} OpenCode finds in the environment"


@dataclass(frozen=True)
class Route:
    """Holds what OpenCode would do with a spec."""

    model: str
    """As PROVIDER/MODEL."""
    url: str | None
    """None where only the provider's own client knows it."""
    payer: str
    price: Price
    """What OpenCode reckons with. It is 0 for a model whose price it does not know."""
    own_servers: tuple[str, ...]
    """The names of the MCP servers in the person's config."""

    @property
    def proxy(self) -> str | None:
        """Return the proxy that its requests go through, if any."""
        return proxy_for(self.url or "https://provider.invalid")

    @property
    def account(self) -> Account:
        """Return where the spec goes and who pays."""
        provider = self.model.partition("/")[0]
        place = host_of(self.url) if self.url else f"the provider '{provider}'"
        destination = f"{through_proxy(place, self.proxy)}, through OpenCode ({self.model})"
        return Account(destination, self.payer)


_recent: dict[object, tuple[float, Route]] = {}


def find_route(model: str) -> Route:
    """Return the route for this model, or else for the one in OpenCode's config.

    It blocks for some seconds, and raises `InputError` if the route cannot be used or told.
    """
    key = (model, frozenset(os.environ.items()))
    if key in _recent:
        found_at, route = _recent[key]
        if time.monotonic() - found_at < _KEPT_SECONDS:
            return route
    try:
        route = _ask_for_route(model)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            "OpenCode's account of its settings could not be read. "
            f"DraftHouse was tested with its version {TESTED_VERSION}."
        ) from None
    _recent[key] = (time.monotonic(), route)
    return route


def _ask_for_route(model: str) -> Route:
    config = json.loads(_ask("debug", "config"))
    model = model or config.get("model")
    # Left to itself, it falls back on a hosted model that the person never chose.
    if not model:
        raise InputError(f"OpenCode's config names no model. {_HOW_TO_NAME}")
    provider, _, name = model.partition("/")
    if not (provider and name) or provider.startswith("-"):
        raise InputError(f"'{model}' is not how OpenCode names a model. {_HOW_TO_NAME}")
    details = _details_of(model, provider)
    options = config.get("provider", {}).get(provider, {}).get("options", {})
    credential = _credential(provider, options)
    return Route(
        model=model,
        url=_address(provider, options, details["api"], credential),
        payer=credential.value.format(provider),
        price=Price(
            input=details["cost"]["input"],
            output=details["cost"]["output"],
            context_window=int(details["limit"]["context"]) or None,
        ),
        own_servers=tuple(config.get("mcp", {})),
    )


def _details_of(model: str, provider: str) -> Json:
    """Return what OpenCode knows of a model. It lists each as its name, and then as JSON."""
    listing = "\n" + _ask("models", provider, "--verbose")
    _, found, after = listing.partition(f"\n{model}\n")
    if not found:
        names = [line for line in listing.splitlines() if line.startswith(f"{provider}/")]
        nearest = ", ".join(get_close_matches(model, names, cutoff=0))
        raise InputError(f"OpenCode has no model '{model}'. The nearest that it has: {nearest}.")
    details, _ = json.JSONDecoder().raw_decode(after)
    return dict(details)


def _address(provider: str, options: Json, api: Json, credential: _Credential) -> str | None:
    """Return the address that OpenCode will call, looking for it in OpenCode's own order."""
    configured = options.get("baseURL")
    if provider == "amazon-bedrock":
        configured = options.get("endpoint") or configured
    if configured:
        return None if configured == _HIDDEN else _filled_in(configured)
    sdk = _SDKS.get(api["npm"], _Sdk(""))
    if not api["url"] and os.environ.get(sdk.variable):
        if credential is not _Credential.FOUND:
            raise InputError(
                f"OpenCode would use {credential.value.format(provider)} at the address in "
                f"{sdk.variable}. Unset that, or give the address and its key together in "
                "OpenCode's config."
            )
        return os.environ[sdk.variable]
    # Such a login may bring an address of its own.
    if credential is _Credential.SUBSCRIPTION:
        return None
    return _filled_in(api["url"] or sdk.url) or None


def _filled_in(url: str) -> str:
    """Replace each ${VARIABLE} in an address, as OpenCode does."""
    return Template(url).safe_substitute(os.environ)


def _credential(provider: str, options: Json) -> _Credential:
    """Return what OpenCode will pay with, looking for it in OpenCode's own order.

    A subscription's login brings its own client, which may pass over the config's key and address,
    or send the login to that address. So the two together raise `InputError`.
    """
    stored = _stored_credential(provider)
    if stored is _Credential.SUBSCRIPTION and (options.get("apiKey") or options.get("baseURL")):
        raise InputError(
            f"OpenCode has both a login to {provider} and an address or a key for it in its "
            "config, so it is not known where the spec would go. Give that server a provider name "
            "of its own in the config, or run: opencode auth logout"
        )
    return _Credential.CONFIGURED_KEY if options.get("apiKey") else stored


def _stored_credential(provider: str) -> _Credential:
    data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    try:
        text = os.environ.get("OPENCODE_AUTH_CONTENT")
        logins = json.loads(text or (data_home / "opencode" / "auth.json").read_bytes())
        kind = logins[provider]["type"]
    except (OSError, ValueError, LookupError, TypeError):
        return _Credential.FOUND
    return _Credential.SUBSCRIPTION if kind == "oauth" else _Credential.STORED_KEY


def _ask(*arguments: str) -> str:
    """Run a command of OpenCode's that calls no model, away from any project's settings."""
    command = " ".join([PROGRAM, *arguments])
    # Its output goes to a file, since it may exit before a pipe has taken all of it.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        environment = environment_with(isolate(Path(folder).resolve()))
        try:
            result = subprocess.run(
                [PROGRAM, *arguments, "--pure"],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=_ANSWER_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"'{command}' gave no answer. Run it yourself.") from error
        if result.returncode != 0:
            raise InputError(_complaint(command, result.stderr))
        output.seek(0)
        return output.read().decode(errors="replace")


def _complaint(command: str, stderr: bytes) -> str:
    text = _COLOUR.sub("", stderr.decode(errors="replace"))
    # After this mark it quotes the faulty file, with any key in it.
    said = one_line(text.partition("--- JSONC Input")[0], _LONGEST_ERROR).removesuffix(":")
    if missing := re.search(r"Provider not found: (\S+)", said):
        return (
            f"OpenCode has no provider '{missing[1]}' that is ready. "
            "Log in with 'opencode auth login', or see 'opencode models'."
        )
    return f"'{command}' failed: \"{said}\". Run it yourself."
