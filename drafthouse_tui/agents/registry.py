"""Declares every backend: where its class is, and what it can do.

To add a built-in backend, write one module with a `Backend` subclass, and add one row to `_ROWS`.
Tests then say where else it is to be named: in `--help`, and in their own loopback set-up.
The rest of DraftHouse asks `declaration_of`, which never imports the backend itself.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from importlib import import_module
from typing import TYPE_CHECKING

from drafthouse_tui.agents.base import AgentSpec, Backend
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, DEMO_ACTOR, RULES_ACTOR
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.moves import ReplyFormat

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "drafthouse.backends"

ANY_SERVER = "compat"
"""The backend for a bare model name that comes with --base-url."""


class Kind(Enum):
    """Says what stands behind a backend."""

    RULES = auto()
    """Fixed checks, with no model."""
    SCRIPT = auto()
    """Replies written in advance, which play the part of a model."""
    MCP_CLIENT = auto()
    """A coding agent that calls DraftHouse, and that DraftHouse cannot call."""
    AGENT_CLI = auto()
    """A vendor's coding agent. It can read the code, and may make many requests in one call."""
    VENDOR_API = auto()
    """A vendor's HTTP API."""
    SELF_HOSTED = auto()
    """A server that the person chooses. They must name its model too."""
    PROGRAM = auto()
    """Any program, named as BACKEND:CMDLINE."""
    ACP_PROGRAM = auto()
    """Any coding agent that speaks the Agent Client Protocol, named as BACKEND:CMDLINE."""
    PLUGIN = auto()
    """A backend of another package, of which nothing more is known."""


class Setting(StrEnum):
    """Names a key of `[agents.NAME]` that only some backends take."""

    MODEL = "model"
    EFFORT = "effort"
    MAX_TOKENS = "max_tokens"
    CONTEXT_WINDOW = "context_window"
    SOURCE = "source"
    BASE_URL = "base_url"
    KEY_VARIABLE = "key_variable"
    COMMAND = "command"
    PREFIX = "prefix"


@dataclass(frozen=True)
class LocalServer:
    """Describes a model server that the person runs, and that is found without --base-url."""

    host_variable: str
    port: int
    paid_suffix: str
    """Its models are free, except those whose name ends in this."""


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """Holds all that is known of a backend before it is imported. The defaults are a plugin's."""

    name: str
    kind: Kind = Kind.PLUGIN
    location: str = ""
    """Its class, as MODULE:CLASS within this package."""
    settings: frozenset[Setting] = frozenset(Setting) - {Setting.SOURCE, Setting.CONTEXT_WINDOW}
    """Those that it takes. Any other is refused."""
    key_variables: tuple[str, ...] = ()
    """Where its key is looked for, in this order, unless the config names a variable."""
    default_model: str = ""
    """It must be in the price list, so that a budget can be enforced."""
    likely_model: str = ""
    """A guess, for estimates, at the model of a backend that chooses its own when given none."""
    model_pattern: str | None = None
    """A regular expression for the model names that choose this backend by themselves."""
    price_provider: str | None = None
    """The provider's ID in genai-prices. None if that list does not apply."""
    reports_cost: bool = False
    """Whether it says itself what each call has cost."""
    only_reply_format: ReplyFormat | None = None
    """The form that it replies in whatever is asked. None if it can use any."""
    local_server: LocalServer | None = None

    @property
    def has_model(self) -> bool:
        """Return whether it can follow a lens or answer a question. A script plays at that."""
        return self.kind is not Kind.RULES

    @property
    def calls_model(self) -> bool:
        """Return whether DraftHouse itself calls a model through it, and so may run up a cost."""
        return self.kind not in (Kind.RULES, Kind.SCRIPT, Kind.MCP_CLIENT)

    @property
    def can_stand_in(self) -> bool:
        """Return whether, as a reviewer, it also acts as judge or supervisor when none is named."""
        return self.kind not in (Kind.RULES, Kind.MCP_CLIENT)

    @property
    def sends_spec(self) -> bool:
        """Return whether the spec leaves DraftHouse, so that the person must be told where to."""
        return self.kind not in (Kind.RULES, Kind.SCRIPT)

    @property
    def moves_by_tools(self) -> bool:
        """Return whether it makes its moves with DraftHouse's tools, unless told otherwise."""
        return self.kind in (Kind.AGENT_CLI, Kind.ACP_PROGRAM)

    @property
    def needs_command(self) -> bool:
        """Return whether the person must give the command line that starts it."""
        return self.kind in (Kind.PROGRAM, Kind.ACP_PROGRAM)

    @property
    def takes_tools(self) -> bool:
        """Return whether it can be given the tools that read the code."""
        return Setting.SOURCE in self.settings or self.kind is Kind.MCP_CLIENT

    @property
    def is_api(self) -> bool:
        """Return whether DraftHouse makes each request to the model, and runs its tool calls."""
        return self.kind in (Kind.VENDOR_API, Kind.SELF_HOSTED)

    @property
    def can_be_named(self) -> bool:
        """Return whether a person may choose it. The others belong to `demo` and `mcp`."""
        return self.kind not in (Kind.SCRIPT, Kind.MCP_CLIENT)

    @property
    def needs_base_url(self) -> bool:
        """Return whether the person must give its server's address."""
        return self.kind is Kind.SELF_HOSTED and self.local_server is None

    @property
    def usage(self) -> str:
        """Return the least that a person must type to use it, such as "ollama:MODEL"."""
        if self.needs_command:
            return f"{self.name}:CMDLINE"
        if self.needs_base_url:
            return f"{self.name}:MODEL with --base-url"
        if self.kind is Kind.SELF_HOSTED:
            return f"{self.name}:MODEL"
        return self.name


_MODEL_SETTINGS = frozenset({Setting.MODEL, Setting.EFFORT, Setting.KEY_VARIABLE, Setting.SOURCE})
_HTTP_SETTINGS = _MODEL_SETTINGS | {Setting.BASE_URL, Setting.MAX_TOKENS}
_SELF_HOSTED_SETTINGS = _HTTP_SETTINGS | {Setting.CONTEXT_WINDOW}
_CLI_SETTINGS = _MODEL_SETTINGS | {Setting.PREFIX}
_ACP_SETTINGS = _MODEL_SETTINGS - {Setting.KEY_VARIABLE}

_ANTHROPIC_MODEL = "claude-opus-5-5"
_OPENAI_MODEL = "gpt-6.3-astra"
_GOOGLE_MODEL = "gemini-3.8-flash"

# Not OPENAI_API_KEY: that one must never reach somebody else's server.
_SELF_HOSTED_KEY = "DRAFTHOUSE_API_KEY"

# In the order in which they are offered to a person.
_ROWS = (
    Declaration(
        name=RULES_ACTOR,
        kind=Kind.RULES,
        location="rules.backend:RulesBackend",
        settings=frozenset(),
        only_reply_format=ReplyFormat.JSON,
    ),
    Declaration(
        name="claude",
        kind=Kind.AGENT_CLI,
        location="clis.claude:ClaudeBackend",
        settings=_CLI_SETTINGS | {Setting.MAX_TOKENS},
        key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        likely_model="claude-opus-5-6",
        price_provider="anthropic",
        reports_cost=True,
    ),
    Declaration(
        name="codex",
        kind=Kind.AGENT_CLI,
        location="clis.codex:CodexBackend",
        settings=_CLI_SETTINGS,
        key_variables=("CODEX_API_KEY", "OPENAI_API_KEY"),
        likely_model=_OPENAI_MODEL,
        price_provider="openai",
    ),
    Declaration(
        name="gemini-cli",
        kind=Kind.AGENT_CLI,
        location="clis.gemini:GeminiCliBackend",
        settings=_CLI_SETTINGS - {Setting.EFFORT},
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        # Gemini CLI would otherwise spend a call on choosing one.
        default_model=_GOOGLE_MODEL,
        price_provider="google",
    ),
    Declaration(
        name="opencode",
        kind=Kind.AGENT_CLI,
        location="acp.opencode.backend:OpenCodeBackend",
        settings=_ACP_SETTINGS,
        reports_cost=True,
    ),
    Declaration(
        name="anthropic",
        kind=Kind.VENDOR_API,
        location="api.anthropic:AnthropicBackend",
        settings=_HTTP_SETTINGS,
        key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        default_model=_ANTHROPIC_MODEL,
        model_pattern=r"claude-[\w.-]+",
        price_provider="anthropic",
    ),
    Declaration(
        name="openai",
        kind=Kind.VENDOR_API,
        location="api.openai:OpenAIBackend",
        settings=_HTTP_SETTINGS,
        key_variables=("OPENAI_API_KEY",),
        default_model=_OPENAI_MODEL,
        # Such as gpt-5, chatgpt-4o or o3, but not the open weights of gpt-oss.
        model_pattern=r"(gpt-(?!oss)|chatgpt-|o\d)[\w.-]*",
        price_provider="openai",
    ),
    Declaration(
        name="gemini",
        kind=Kind.VENDOR_API,
        location="api.gemini:GeminiBackend",
        settings=_HTTP_SETTINGS,
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        default_model=_GOOGLE_MODEL,
        model_pattern=r"gemini-[\w.-]+",
        price_provider="google",
    ),
    # It may serve any model under any name, at any price, so no price list applies.
    Declaration(
        name=ANY_SERVER,
        kind=Kind.SELF_HOSTED,
        location="api.compat:CompatBackend",
        settings=_SELF_HOSTED_SETTINGS,
        key_variables=(_SELF_HOSTED_KEY,),
    ),
    Declaration(
        name="ollama",
        kind=Kind.SELF_HOSTED,
        location="api.compat:CompatBackend",
        settings=_SELF_HOSTED_SETTINGS,
        key_variables=(_SELF_HOSTED_KEY,),
        local_server=LocalServer(host_variable="OLLAMA_HOST", port=11434, paid_suffix="cloud"),
    ),
    Declaration(
        name="acp",
        kind=Kind.ACP_PROGRAM,
        location="acp.command:AcpCommandBackend",
        settings=_ACP_SETTINGS | {Setting.COMMAND, Setting.PREFIX},
    ),
    Declaration(
        name="command",
        kind=Kind.PROGRAM,
        location="command:CommandBackend",
        settings=frozenset({Setting.COMMAND, Setting.PREFIX}),
    ),
    Declaration(name=DEMO_ACTOR, kind=Kind.SCRIPT, location="demo:DemoBackend"),
    Declaration(name=CLIENT_ACTOR, kind=Kind.MCP_CLIENT, location="client:ClientBackend"),
)

BUILT_IN = {row.name: row for row in _ROWS}


def declaration_of(backend: str) -> Declaration:
    """Return what a backend can do. One that is not built in counts as a plugin, even if absent."""
    return BUILT_IN.get(backend) or Declaration(name=backend)


def offered_backends() -> list[Declaration]:
    """Return the built-in backends that a person may choose."""
    return [row for row in BUILT_IN.values() if row.can_be_named]


def plugins() -> dict[str, "EntryPoint"]:
    """Return the backends of other packages, by name. This scans every installed package.

    A package cannot take the name of a built-in backend, and so receive a spec meant for that one.
    """
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point for point in points if point.name not in BUILT_IN}


def is_backend(name: str) -> bool:
    """Return whether this is a backend that a person may choose, built in or installed."""
    if name in BUILT_IN:
        return BUILT_IN[name].can_be_named
    return name in plugins()


def open_backend(agent: AgentSpec) -> Backend:
    """Import the agent's backend, and make an instance of it.

    Raises `InputError` if the agent cannot work as things stand, for want of a key or a program.
    """
    declaration = declaration_of(agent.backend)
    if declaration.kind is Kind.PLUGIN:
        return _open_plugin(agent)
    module_name, _, class_name = declaration.location.partition(":")
    module = import_module(f"{__package__}.{module_name}")
    backend_class: type[Backend] = getattr(module, class_name)
    return backend_class(agent)


def _open_plugin(agent: AgentSpec) -> Backend:
    point = plugins().get(agent.backend)
    if point is None:
        raise InputError(
            f"No installed package provides the '{agent.backend}' backend. "
            "Install it, or name another agent."
        )
    subject = f"The '{agent.backend}' backend ({point.value})"
    try:
        backend = point.load()(agent)
    except InputError:
        raise
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise InputError(f"{subject} failed to load: {problem}. Reinstall it.") from error
    if not isinstance(backend, Backend):
        raise InputError(f"{subject} is no drafthouse_tui.backend.Backend.")
    return backend
