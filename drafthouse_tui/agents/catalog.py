"""Turns what a person calls an agent into an `AgentSpec`, which says how to reach it."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt

from drafthouse_tui.agents.addresses import is_loopback, is_server_url
from drafthouse_tui.agents.base import IDLE_SECONDS, AgentSpec, Price
from drafthouse_tui.agents.registry import (
    ANY_SERVER,
    Declaration,
    Kind,
    LocalServer,
    Setting,
    declaration_of,
    is_backend,
    offered_backends,
)
from drafthouse_tui.agents.secrets import variable_within
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.paths import path_from, source_folder
from drafthouse_tui.models import Frozen
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.text import well_formed

_EXAMPLE_URL = "http://127.0.0.1:8080/v1"
_ENDS_IN_PORT = r":\d+/?$"


class AgentSettings(Frozen):
    """Holds one `[agents.NAME]` table of the config, or the same as read from an agent's name."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    backend: str
    model: str | None = None
    effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    max_tokens: PositiveInt | None = None
    context_window: PositiveInt | None = None
    source: bool | str | None = None
    base_url: str | None = None
    key_variable: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    command: str | None = None
    prefix: str | None = None
    reply_format: Literal["markdown", "json"] | None = None
    idle_timeout: PositiveFloat | None = None
    timeout: PositiveFloat | None = None

    def given(self) -> list[Setting]:
        """Return those of its keys that are set, and that not every backend takes."""
        values = dict(self)
        return [setting for setting in Setting if values[setting] is not None]


@dataclass(frozen=True)
class AgentCatalog:
    """Resolves agents' names, by what the config says about agents, prices and time limits."""

    agents: Mapping[str, AgentSettings] = field(default_factory=dict)
    prices: Mapping[str, Price] = field(default_factory=dict)
    idle_timeout: float = IDLE_SECONDS
    timeout: float | None = None

    def resolve(
        self, names: Sequence[str], base_url: str | None = None, reply_format: str | None = None
    ) -> list[AgentSpec]:
        """Return the agent that each name stands for, or raise `InputError`.

        `base_url` is for the self-hosted agents among them, or else for the vendors' APIs.
        """
        chosen = [
            self.agents.get(name) or _settings_from_name(name, has_base_url=base_url is not None)
            for name in names
        ]
        kind_given_url = None if base_url is None else _kind_to_take_url(chosen)
        agents = []
        for name, settings in zip(names, chosen, strict=True):
            takes_url = declaration_of(settings.backend).kind is kind_given_url
            url = base_url if takes_url else None
            agent = _agent_from(settings, base_url=url, reply_format=reply_format)
            # With flags over it, it is not what the config describes, and a resume must not turn
            # it back into that.
            if name in self.agents and url is None and reply_format is None:
                agent = agent.model_copy(update={"config_name": name})
            elif name in self.agents:
                agent = agent.model_copy(update={"based_on": name})
            agents.append(self._with_limits(agent, settings))
        return agents

    def refreshed(self, agent: AgentSpec) -> AgentSpec:
        """Return a stored agent as the config has it today.

        That is how a corrected model, price or timeout comes to count on resume.
        """
        if agent.backend == CLIENT_ACTOR:
            # The config has no say in it, and its general time limits are far too short for it.
            return agent
        if agent.config_name is not None and agent.config_name in self.agents:
            (configured,) = self.resolve([agent.config_name])
            return configured.model_copy(update={"directory": agent.directory})
        table = self.agents.get(agent.based_on or "")
        if table is None:
            # Leave to read the code was given by a table, and goes with it.
            agent = agent.model_copy(update={"source": False if agent.source is False else None})
            return self._with_limits(agent, AgentSettings(backend=agent.backend))
        today = {
            "source": _source_of(table),
            "effort": table.effort,
            "max_tokens": table.max_tokens,
            "context_window": table.context_window,
        }
        return self._with_limits(agent.model_copy(update=today), table)

    def _with_limits(self, agent: AgentSpec, own: AgentSettings) -> AgentSpec:
        """Add the price and the time limits. The agent's own limits beat the general ones."""
        return agent.model_copy(
            update={
                "idle_timeout": own.idle_timeout or self.idle_timeout,
                "timeout": own.timeout or self.timeout,
                "price": self.prices.get(agent.model),
            }
        )


def _kind_to_take_url(chosen: Sequence[AgentSettings]) -> Kind:
    """Return the kind of backend, among these agents, that --base-url is meant for."""
    kinds = {declaration_of(settings.backend).kind for settings in chosen}
    for kind in (Kind.SELF_HOSTED, Kind.VENDOR_API):
        if kind in kinds:
            return kind
    raise InputError(
        "--base-url is for an agent that uses a server. "
        f"Add one, such as --reviewer {ANY_SERVER}:MODEL."
    )


def _settings_from_name(name: str, *, has_base_url: bool) -> AgentSettings:
    """Read a name that is not in the config: BACKEND, BACKEND:MODEL, BACKEND:CMDLINE or a model."""
    name = well_formed(name).strip()
    backend, _, rest = name.partition(":")
    if declaration_of(backend).needs_command:
        return AgentSettings(backend=backend, command=rest)
    if is_backend(backend):
        return AgentSettings(backend=backend, model=rest.strip() or None)
    offered = offered_backends()
    for declaration in offered:
        if declaration.model_pattern and re.fullmatch(declaration.model_pattern, name):
            return AgentSettings(backend=declaration.name, model=name)
    if has_base_url and name:
        return AgentSettings(backend=ANY_SERVER, model=name)
    # One that needs a flag comes last, so that the flag does not seem to go with the rest.
    offered.sort(key=lambda declaration: declaration.needs_base_url)
    *most, last = [declaration.usage for declaration in offered]
    raise InputError(
        f"There is no agent called '{name}'. Use {', '.join(most)}, or {last}. "
        "'drafthouse doctor' lists what is ready."
    )


def _agent_from(
    settings: AgentSettings, *, base_url: str | None, reply_format: str | None
) -> AgentSpec:
    """Check the settings against their backend, and fill in its defaults. Flags beat them."""
    backend = settings.backend
    declaration = _checked_declaration(settings)
    model = settings.model or declaration.default_model
    if declaration.kind is Kind.SELF_HOSTED and not model:
        raise InputError(f"The {backend} agent needs a model: {backend}:MODEL.")
    command = command_words(settings.command, "command")
    prefix = command_words(settings.prefix, "prefix")
    if declaration.needs_command and not command:
        raise InputError(f"The {backend} agent needs a program: '{backend}:PROGRAM ARGUMENTS'.")
    url = _server_url(declaration, settings.base_url if base_url is None else base_url)
    asked_format = settings.reply_format if reply_format is None else reply_format
    detail = Path(command[0]).name if command else model
    return AgentSpec(
        backend=backend,
        label=f"{backend}:{detail}" if detail else backend,
        model=model,
        effort=settings.effort,
        max_tokens=settings.max_tokens,
        context_window=settings.context_window,
        source=_source_of(settings),
        base_url=url,
        key_variable=settings.key_variable,
        command=command,
        prefix=prefix,
        directory=str(Path.cwd()) if command else None,
        reply_format=_reply_format(declaration, asked_format, url, bool(settings.prefix)),
    )


def _checked_declaration(settings: AgentSettings) -> Declaration:
    """Return the declaration of their backend, if it exists and takes all of these settings."""
    backend = settings.backend
    if not is_backend(backend):
        names = ", ".join(declaration.name for declaration in offered_backends())
        raise InputError(f"There is no backend called '{backend}'. Use one of: {names}.")
    declaration = declaration_of(backend)
    for setting in settings.given():
        if setting not in declaration.settings:
            raise InputError(f"The {backend} agent takes no {setting}. Leave it out.")
    return declaration


def _source_of(settings: AgentSettings) -> bool | str | None:
    """Return their `source`, with a folder's path made absolute. It starts from the config's."""
    if settings.source and settings.prefix:
        raise InputError("Behind a prefix an agent cannot read the code. Leave its source out.")
    if not isinstance(settings.source, str):
        return settings.source
    return source_folder(
        path_from(config_path().parent, settings.source), "take source out of the agent's config"
    )


def _reply_format(
    declaration: Declaration, asked: str | None, url: str | None, has_prefix: bool
) -> ReplyFormat:
    if declaration.only_reply_format:
        return declaration.only_reply_format
    if asked:
        return ReplyFormat(asked)
    # Behind a prefix it runs somewhere else, and cannot reach our tools.
    if declaration.moves_by_tools and not has_prefix:
        return ReplyFormat.TOOLS
    return ReplyFormat.JSON if _is_local_server(declaration, url) else ReplyFormat.MARKDOWN


def is_local(agent: AgentSpec) -> bool:
    """Return whether the model runs on the person's own machine, and so may well be a small one."""
    return _is_local_server(declaration_of(agent.backend), agent.base_url)


def _is_local_server(declaration: Declaration, url: str | None) -> bool:
    if declaration.kind is not Kind.SELF_HOSTED:
        return False
    if declaration.local_server:
        return True
    return is_loopback(url or "")


def command_words(command_line: str | None, what: str) -> tuple[str, ...]:
    """Split a command line as a shell would, and expand a `~` in its program.

    `what` names the setting in errors. A line that contains a key is refused, since it is stored.
    """
    line = command_line or ""
    if variable := variable_within(line):
        raise InputError(
            f"The agent's {what} holds the value of {variable}, and would be stored. "
            "Have it read the variable."
        )
    try:
        if "\0" in line:
            raise ValueError("it holds a NUL character")
        words = shlex.split(line)
    except ValueError as error:
        raise InputError(
            f"The agent's {what} cannot be read ({error}). Check its quotes."
        ) from None
    if words:
        words[0] = os.path.expanduser(words[0])  # noqa: PTH111  (Path would drop a leading "./")
    return tuple(words)


def _server_url(declaration: Declaration, given: str | None) -> str | None:
    """Return the address to store. None leaves it to the backend."""
    if declaration.local_server:
        url = _checked_url(given or _address_of(declaration.local_server))
        return url.removesuffix("/v1") + "/v1"
    if given is not None:
        return _checked_url(given)
    if declaration.needs_base_url:
        raise InputError(
            f"The {declaration.name} agent needs its server's address, "
            f"such as --base-url {_EXAMPLE_URL}."
        )
    return None


def _address_of(server: LocalServer) -> str:
    """Read the server's own variable, which may be a URL, HOST:PORT or just a host."""
    host = os.environ.get(server.host_variable, "").strip() or "127.0.0.1"
    if "://" in host:
        return host
    if re.search(_ENDS_IN_PORT, host):
        return f"http://{host}"
    return f"http://{host}:{server.port}"


def _checked_url(url: str) -> str:
    if not is_server_url(url):
        raise InputError(f"The server's address must be a URL, such as {_EXAMPLE_URL}.")
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query:
        raise InputError(
            "The server's address is stored with the review, so it cannot hold a password or a "
            "query. Put the key in DRAFTHOUSE_API_KEY."
        )
    return url.rstrip("/")
