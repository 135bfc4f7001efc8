"""From the name of an agent to a stream of its reply. Callers see nothing behind this."""

import asyncio
import os
import re
import shlex
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

from drafthouse_tui.agents.base import AgentFailure, AgentSpec, Backend, End, Request, StreamEvent, Text
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, FailureKind
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.spec.text import one_line, well_formed

IDLE_SECONDS = 900.0
MAX_REPLY_CHARACTERS = 4_000_000

_BACKENDS = {
    "anthropic": "anthropic_api:AnthropicBackend",
    "openai": "openai_api:OpenAIBackend",
    "compat": "compat:CompatBackend",
    "ollama": "compat:CompatBackend",
    "command": "command:CommandBackend",
    RULES_ACTOR: "rules.backend:RulesBackend",
}
_DEFAULT_MODELS = {"anthropic": "claude-opus-5-6", "openai": "gpt-6.3-astra"}
_VENDOR_OF_MODEL = {"anthropic": r"claude-[\w.-]+", "openai": r"(gpt-(?!oss)|chatgpt-|o\d)[\w.-]*"}
_SELF_HOSTED = ("compat", "ollama")
_OLLAMA_PORT = 11434
_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)


def resolve_agents(
    names: Sequence[str], base_url: str | None = None, reply_format: ReplyFormat | None = None
) -> list[AgentSpec]:
    """`base_url` is for the self-hosted agents among `names`, or, if there are none, for the vendors' APIs."""
    parts = [_backend_and_rest(name, has_base_url=base_url is not None) for name in names]
    backends = {backend for backend, _ in parts}
    url_takers = backends.intersection(_SELF_HOSTED) or backends.intersection(_DEFAULT_MODELS)
    if base_url is not None and not url_takers:
        raise InputError("--base-url is for an agent that uses a server. Add one, such as --reviewer compat:MODEL.")
    return [_spec(backend, rest, base_url if backend in url_takers else None, reply_format) for backend, rest in parts]


def _backend_and_rest(name: str, *, has_base_url: bool) -> tuple[str, str]:
    backend, _, rest = well_formed(name).strip().partition(":")
    if backend in _BACKENDS:
        return backend, rest.strip()
    for vendor, pattern in _VENDOR_OF_MODEL.items():
        if re.fullmatch(pattern, name):
            return vendor, name
    if has_base_url and name.strip():
        return "compat", name.strip()
    raise InputError(
        f"There is no agent called '{name}'. Use rules, anthropic[:MODEL], openai[:MODEL], ollama:MODEL, "
        "command:CMDLINE, or compat:MODEL with --base-url."
    )


def _spec(backend: str, rest: str, base_url: str | None, reply_format: ReplyFormat | None) -> AgentSpec:
    if backend == RULES_ACTOR:
        if rest:
            raise InputError(f"The rules agent uses no model. Leave out ':{rest}'.")
        return AgentSpec(backend=backend, label=RULES_ACTOR, reply_format=ReplyFormat.JSON)
    if backend == "command":
        return _command_spec(rest, reply_format or ReplyFormat.MARKDOWN)
    model = rest or _DEFAULT_MODELS.get(backend)
    if not model:
        raise InputError(f"The {backend} agent needs a model: {backend}:MODEL.")
    if backend == "compat" and base_url is None:
        raise InputError("The compat agent needs its server's address, such as --base-url http://127.0.0.1:8080/v1.")
    if backend == "ollama":
        base_url = _checked_url(base_url or _ollama_address()).removesuffix("/v1") + "/v1"
    url = None if base_url is None else _checked_url(base_url)
    local = backend == "ollama" or (backend == "compat" and _is_loopback(url or ""))
    form = reply_format or (ReplyFormat.JSON if local else ReplyFormat.MARKDOWN)
    return AgentSpec(backend=backend, label=f"{backend}:{model}", model=model, base_url=url, reply_format=form)


def _command_spec(command_line: str, reply_format: ReplyFormat) -> AgentSpec:
    try:
        words = shlex.split(command_line)
    except ValueError as error:
        raise InputError(f"The command line after 'command:' cannot be read ({error}). Check its quotes.") from None
    if not words:
        raise InputError("The command agent needs a program: 'command:PROGRAM ARGUMENTS'.")
    program = os.path.expanduser(words[0])  # noqa: PTH111  (Path would drop a leading "./")
    return AgentSpec(
        backend="command",
        label=f"command:{Path(program).name}",
        command=(program, *words[1:]),
        directory=str(Path.cwd()),
        reply_format=reply_format,
    )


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


def _is_loopback(url: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(url).hostname or ""))


def open_backend(spec: AgentSpec) -> Backend:
    """Raises `InputError` if the agent cannot work as things stand, for want of a key or a program."""
    if spec.backend not in _BACKENDS:
        raise InputError(f"This version has no '{spec.backend}' agent. Name another with --reviewer or --implementer.")
    module, _, name = _BACKENDS[spec.backend].partition(":")
    backend: Backend = getattr(import_module(f"{__package__}.{module}"), name)(spec)
    return backend


async def stream_reply(spec: AgentSpec, request: Request) -> AsyncGenerator[StreamEvent, None]:
    """The backend's events. If this ends without `AgentFailure`, the reply is whole."""
    try:
        async with aclosing(_guarded(open_backend(spec), request)) as events:
            async for event in events:
                yield event
    except AgentFailure as failure:
        raise AgentFailure(failure.kind, _presentable(str(failure))) from None
    except InputError as error:
        raise AgentFailure(FailureKind.SETUP, _presentable(str(error))) from None
    except Exception as error:
        # A server that is not what it claims to be can make an SDK raise anything.
        problem = f"The call broke unexpectedly ({type(error).__name__}: {error}). Check the agent's address and model."
        raise AgentFailure(FailureKind.INTERNAL, _presentable(problem)) from error


async def _guarded(backend: Backend, request: Request) -> AsyncGenerator[StreamEvent, None]:
    ended, size = False, 0
    async with aclosing(backend.stream(request)) as events:
        while True:
            try:
                async with asyncio.timeout(IDLE_SECONDS):
                    event = await anext(events)
            except StopAsyncIteration:
                break
            except TimeoutError:
                raise AgentFailure(FailureKind.TIMEOUT, f"The agent sent nothing for {IDLE_SECONDS:.0f} s.") from None
            ended = ended or isinstance(event, End)
            size += len(event.text) if isinstance(event, Text) else 0
            if size > MAX_REPLY_CHARACTERS:
                limit = f"{MAX_REPLY_CHARACTERS:,} characters"
                raise AgentFailure(FailureKind.OUTPUT_LIMIT, f"The reply ran past {limit} and was stopped.")
            yield event
    if not ended:
        raise AgentFailure(FailureKind.CUT_OFF, "The stream closed before the reply was finished. Try again.")


def _presentable(message: str) -> str:
    """Servers and programs echo keys in their errors, and failures are stored."""
    for name, value in os.environ.items():
        if len(value.strip()) >= 8 and _SECRET_VARIABLE.search(name):
            message = message.replace(value.strip(), f"[{name}]")
    return one_line(message, 2500)
