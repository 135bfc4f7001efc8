"""From what a person calls an agent to all that is needed to reach it."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, PositiveFloat

from drafthouse_tui.agents.base import IDLE_SECONDS, AgentSpec, Price
from drafthouse_tui.agents.registry import (
    AGENT_CLIS,
    BUILT_IN,
    SELF_HOSTED,
    VENDOR_APIS,
    is_backend,
)
from drafthouse_tui.agents.secrets import variable_within
from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import Frozen
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.text import well_formed

# Each is in the price list, so that a budget can hold. Gemini CLI would otherwise spend a call on choosing one.
DEFAULT_MODELS = {
    "anthropic": "claude-opus-5-5",
    "openai": "gpt-6.3-astra",
    "gemini": "gemini-3.8-flash",
    "gemini-cli": "gemini-3.8-flash",
}
_VENDOR_OF_MODEL = {
    "anthropic": r"claude-[\w.-]+",
    "openai": r"(gpt-(?!oss)|chatgpt-|o\d)[\w.-]*",
    "gemini": r"gemini-[\w.-]+",
}
_OLLAMA_PORT = 11434
_HTTP = (*VENDOR_APIS, *SELF_HOSTED)
_TAKEN_BY = {
    "model": (*_HTTP, *AGENT_CLIS),
    "effort": (*VENDOR_APIS, "compat", "claude", "codex"),
    "base_url": _HTTP,
    "key_variable": (*_HTTP, *AGENT_CLIS),
    "command": ("command",),
    "prefix": ("command", *AGENT_CLIS),
}


class AgentSettings(Frozen):
    """One `[agents.NAME]` table of the config."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    backend: str
    model: str | None = None
    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    base_url: str | None = None
    key_variable: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    command: str | None = None
    prefix: str | None = None
    reply_format: Literal["markdown", "json"] | None = None
    idle_timeout: PositiveFloat | None = None
    timeout: PositiveFloat | None = None


@dataclass(frozen=True)
class AgentCatalog:
    """What the config says about agents."""

    agents: Mapping[str, AgentSettings] = field(default_factory=dict)
    prices: Mapping[str, Price] = field(default_factory=dict)
    idle_timeout: float = IDLE_SECONDS
    timeout: float | None = None

    def resolve(
        self, names: Sequence[str], base_url: str | None = None, reply_format: str | None = None
    ) -> list[AgentSpec]:
        """`base_url` is for the self-hosted agents among `names`, or, if there are none, for the vendors' APIs."""
        chosen = [
            self.agents.get(name) or _settings_of(name, has_base_url=base_url is not None)
            for name in names
        ]
        backends = {settings.backend for settings in chosen}
        url_takers = backends.intersection(SELF_HOSTED) or backends.intersection(VENDOR_APIS)
        if base_url is not None and not url_takers:
            raise InputError(
                "--base-url is for an agent that uses a server. Add one, such as --reviewer compat:MODEL."
            )
        specs = []
        for name, settings in zip(names, chosen, strict=True):
            flags = {
                "base_url": base_url if settings.backend in url_takers else None,
                "reply_format": reply_format,
            }
            given = {key: value for key, value in flags.items() if value is not None}
            spec = _spec(settings.model_copy(update=given))
            # With flags over it, it is no longer what the config describes, and resume must not make it that again.
            name_in_config = name if name in self.agents and not given else None
            specs.append(
                self._with_limits(spec.model_copy(update={"config_name": name_in_config}), settings)
            )
        return specs

    def refreshed(self, spec: AgentSpec) -> AgentSpec:
        """A stored agent under today's config, so that a corrected model, price or timeout counts on resume."""
        if spec.config_name in self.agents:
            return self.resolve([str(spec.config_name)])[0].model_copy(
                update={"directory": spec.directory}
            )
        return self._with_limits(spec, AgentSettings(backend=spec.backend))

    def _with_limits(self, spec: AgentSpec, own: AgentSettings) -> AgentSpec:
        limits = {
            "idle_timeout": own.idle_timeout or self.idle_timeout,
            "timeout": own.timeout or self.timeout,
        }
        return spec.model_copy(update={**limits, "price": self.prices.get(spec.model)})


def _settings_of(name: str, *, has_base_url: bool) -> AgentSettings:
    name = well_formed(name).strip()
    backend, _, rest = name.partition(":")
    if backend == "command":
        return AgentSettings(backend=backend, command=rest)
    if is_backend(backend):
        return AgentSettings(backend=backend, model=rest.strip() or None)
    for vendor, pattern in _VENDOR_OF_MODEL.items():
        if re.fullmatch(pattern, name):
            return AgentSettings(backend=vendor, model=name)
    if has_base_url and name:
        return AgentSettings(backend="compat", model=name)
    raise InputError(
        f"There is no agent called '{name}'. Use rules, claude, codex, gemini-cli, anthropic, openai, gemini, "
        "ollama:MODEL, command:CMDLINE, or compat:MODEL with --base-url. 'drafthouse doctor' lists what is ready."
    )


def _spec(settings: AgentSettings) -> AgentSpec:
    backend = settings.backend
    if not is_backend(backend):
        raise InputError(
            f"There is no backend called '{backend}'. Use one of: {', '.join(BUILT_IN)}."
        )
    for key, takers in _TAKEN_BY.items():
        if backend in BUILT_IN and backend not in takers and getattr(settings, key) is not None:
            raise InputError(f"The {backend} agent takes no {key}. Leave it out.")
    model = settings.model or DEFAULT_MODELS.get(backend, "")
    if backend in SELF_HOSTED and not model:
        raise InputError(f"The {backend} agent needs a model: {backend}:MODEL.")
    command = command_words(settings.command, "command")
    prefix = command_words(settings.prefix, "prefix")
    if backend == "command" and not command:
        raise InputError("The command agent needs a program: 'command:PROGRAM ARGUMENTS'.")
    url = _url(settings)
    detail = Path(command[0]).name if command else model
    return AgentSpec(
        backend=backend,
        label=f"{backend}:{detail}" if detail else backend,
        model=model,
        effort=settings.effort,
        base_url=url,
        key_variable=settings.key_variable,
        command=command,
        prefix=prefix,
        directory=str(Path.cwd()) if command else None,
        reply_format=_reply_format(settings, url),
    )


def _url(settings: AgentSettings) -> str | None:
    if settings.backend == "ollama":
        return _checked_url(settings.base_url or _ollama_address()).removesuffix("/v1") + "/v1"
    if settings.backend == "compat" and settings.base_url is None:
        raise InputError(
            "The compat agent needs its server's address, such as --base-url http://127.0.0.1:8080/v1."
        )
    return None if settings.base_url is None else _checked_url(settings.base_url)


def _reply_format(settings: AgentSettings, url: str | None) -> ReplyFormat:
    if settings.backend == RULES_ACTOR:
        return ReplyFormat.JSON
    if settings.reply_format:
        return ReplyFormat(settings.reply_format)
    # Somewhere else, a CLI cannot reach our tools.
    if settings.backend in AGENT_CLIS and not settings.prefix:
        return ReplyFormat.TOOLS
    return ReplyFormat.JSON if is_local(settings.backend, url) else ReplyFormat.MARKDOWN


def is_local(backend: str, url: str | None) -> bool:
    """Whether the model runs on the person's own machine, and so may well be a small one."""
    return backend == "ollama" or (backend == "compat" and is_loopback(url or ""))


def command_words(command_line: str | None, what: str) -> tuple[str, ...]:
    if variable := variable_within(command_line or ""):
        raise InputError(
            f"The agent's {what} holds the value of {variable}, and would be stored. Have it read the variable."
        )
    try:
        if "\0" in (command_line or ""):
            raise ValueError("it holds a NUL character")
        words = shlex.split(command_line or "")
    except ValueError as error:
        raise InputError(
            f"The agent's {what} cannot be read ({error}). Check its quotes."
        ) from None
    return (*map(os.path.expanduser, words[:1]), *words[1:])


def _ollama_address() -> str:
    host = os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1"
    if "://" in host:
        return host
    return f"http://{host}" if re.search(r":\d+/?$", host) else f"http://{host}:{_OLLAMA_PORT}"


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("The server's address must be a URL, such as http://127.0.0.1:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError(
            "The server's address is stored with the review, so it cannot hold a password or a query. "
            "Put the key in DRAFTHOUSE_API_KEY."
        )
    return url.rstrip("/")


def is_loopback(url: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(url).hostname or ""))
