"""Which backends there are. One is imported only when an agent uses it."""

from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from drafthouse_tui.agents.base import AgentSpec, Backend
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, DEMO_ACTOR, RULES_ACTOR
from drafthouse_tui.errors import InputError

ENTRY_POINT_GROUP = "drafthouse.backends"
VENDOR_APIS = ("anthropic", "openai", "gemini")
SELF_HOSTED = ("compat", "ollama")
AGENT_CLIS = ("claude", "codex", "gemini-cli")

BUILT_IN = {
    RULES_ACTOR: "rules.backend:RulesBackend",
    "claude": "clis.claude:ClaudeBackend",
    "codex": "clis.codex:CodexBackend",
    "gemini-cli": "clis.gemini:GeminiCliBackend",
    "anthropic": "api.anthropic:AnthropicBackend",
    "openai": "api.openai:OpenAIBackend",
    "gemini": "api.gemini:GeminiBackend",
    "compat": "api.compat:CompatBackend",
    "ollama": "api.compat:CompatBackend",
    "command": "command:CommandBackend",
}
# Only `drafthouse demo` and `drafthouse mcp` can seat these.
_UNNAMED = {DEMO_ACTOR: "demo:DemoBackend", CLIENT_ACTOR: "client:ClientBackend"}


def plugins() -> dict[str, EntryPoint]:
    """A package cannot take the name of a built-in backend, and so receive a spec that was meant for it."""
    return {
        point.name: point
        for point in entry_points(group=ENTRY_POINT_GROUP)
        if point.name not in BUILT_IN | _UNNAMED
    }


def is_backend(name: str) -> bool:
    return name in BUILT_IN or name in plugins()


def open_backend(spec: AgentSpec) -> Backend:
    """Raises `InputError` if the agent cannot work as things stand, for want of a key or a program."""
    if (place := (BUILT_IN | _UNNAMED).get(spec.backend)) is None:
        return _open_plugin(spec)
    module, _, name = place.partition(":")
    backend: Backend = getattr(import_module(f"{__package__}.{module}"), name)(spec)
    return backend


def _open_plugin(spec: AgentSpec) -> Backend:
    if (point := plugins().get(spec.backend)) is None:
        raise InputError(
            f"No installed package provides the '{spec.backend}' backend. Install it, or name another agent."
        )
    try:
        backend = point.load()(spec)
    except InputError:
        raise
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise InputError(
            f"The '{spec.backend}' backend ({point.value}) failed to load: {problem}. Reinstall it."
        ) from error
    if not isinstance(backend, Backend):
        raise InputError(
            f"The '{spec.backend}' backend ({point.value}) is no drafthouse_tui.backend.Backend."
        )
    return backend
