"""Finds Codex's route. Codex follows its own config, so most of this only reads along."""

from dataclasses import dataclass, replace
from enum import Enum
from urllib.parse import urlsplit

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.clis.routes import codex_settings
from drafthouse_tui.agents.clis.routes.layers import Layer, Layers, shell
from drafthouse_tui.agents.clis.routes.proxies import proxy_exceptions, proxy_to
from drafthouse_tui.agents.clis.routes.route import (
    Json,
    Payer,
    Place,
    Route,
    ask,
    is_within,
    login_would_leak,
    require_url,
)
from drafthouse_tui.agents.secrets import remember_secret, remember_secrets
from drafthouse_tui.errors import InputError

HOW_TO_LOG_IN = "To log in, run: codex login"

_OWN_KEY = "CODEX_API_KEY"
"""The one variable whose key its built-in provider takes. It beats a login."""
_SHARED_KEY = "OPENAI_API_KEY"
_SHARED_URL = "OPENAI_BASE_URL"
"""Other programs send `_SHARED_KEY` there. Codex itself ignores it."""
_BUILT_IN = "openai"
_API_URL = "https://api.openai.com/v1"
_PLAN_URL = "https://chatgpt.com/backend-api/codex"
_DOMAINS = ("openai.com", "chatgpt.com")
_LOCAL_PORTS = {"ollama": "11434", "lmstudio": "1234"}
_BEDROCK = "amazon-bedrock"
# The settings with which a provider gets a credential of its own.
_IN_PLACE_OF_LOGIN = ("env_key", "experimental_bearer_token")
_OWN_CREDENTIALS = (
    *_IN_PLACE_OF_LOGIN,
    "auth",
    "aws",
    "gateway_oauth",
    "http_headers",
    "env_http_headers",
)


class _Login(Enum):
    """Says what Codex has stored. The value finishes "paid by ..."."""

    CHATGPT = "your ChatGPT plan"
    API_KEY = "the API key that Codex keeps"


@dataclass(frozen=True)
class _Key:
    """Says where a key was found."""

    source: Layer
    variable: str

    @property
    def words(self) -> str:
        """Return the words that finish "paid by ..."."""
        return f"the key in {self.source.naming(self.variable)}"


def codex_route(spec: AgentSpec, config: Json) -> Route:
    """Return the route that this config leads to, or raise `InputError` if it cannot be taken."""
    return _Finder(spec, config).route()


class _Finder:
    """Pairs the provider that Codex's config chooses with the credential that belongs to it."""

    def __init__(self, spec: AgentSpec, config: Json) -> None:
        self._named = spec.key_variable
        self._config = config
        self._layers = codex_settings.own_layers()
        self._id: str = config.get("model_provider") or _BUILT_IN
        providers = config.get("model_providers") or {}
        self._provider: Json = {} if self._id == _BUILT_IN else providers.get(self._id) or {}
        self._remember_secrets()

    def _remember_secrets(self) -> None:
        provider = self._provider
        remember_secret("experimental_bearer_token", provider.get("experimental_bearer_token"))
        remember_secrets(provider.get("http_headers") or {})
        remember_secrets(provider.get("query_params") or {})
        remember_secrets({"base_url": self._configured_url()})
        for variable in (provider.get("env_key"), *provider.get("env_http_headers", {}).values()):
            remember_secret(str(variable), self._layers.get(str(variable)))

    def route(self) -> Route:
        """Return the route. This may run Codex, to ask for its login."""
        url = self._configured_url()
        has_own_credential = any(self._provider.get(name) for name in _IN_PLACE_OF_LOGIN)
        takes_login = self._id == _BUILT_IN or self._provider.get("requires_openai_auth")
        if takes_login and not has_own_credential:
            return self._openai_route(url)
        # Whichever provider it uses, Codex asks that address about the account that is logged in.
        if _is_gateway(self._config.get("chatgpt_base_url")) and _login() is _Login.CHATGPT:
            raise self._leak_to_chatgpt_url()
        return self._route_to(url or _API_URL, self._provider_payer())

    def _configured_url(self) -> str:
        """Return the address that Codex's settings choose, or "" if they leave it to OpenAI."""
        url = self._config.get("openai_base_url") if self._id == _BUILT_IN else None
        url = url or self._provider.get("base_url")
        if self._id in _LOCAL_PORTS:
            port = self._layers.get("CODEX_OSS_PORT") or _LOCAL_PORTS[self._id]
            url = self._layers.url("CODEX_OSS_BASE_URL") or f"http://localhost:{port}/v1"
        elif self._id.startswith(_BEDROCK):
            url = url or "https://bedrock.api.aws"
        elif self._id != _BUILT_IN and not self._provider:
            raise InputError(
                f"Codex's config.toml chooses the provider '{self._id}', but has no "
                f"[model_providers.{self._id}] table. Add one, or remove model_provider."
            )
        if url:
            require_url(str(url), self._url_setting())
        return str(url or "")

    def _url_setting(self) -> str:
        if self._id == _BUILT_IN:
            return "openai_base_url in Codex's config.toml"
        return f"The base_url of '{self._id}' in Codex's config.toml"

    def _provider_payer(self) -> Payer:
        """Work out who pays a provider that gets no OpenAI login."""
        variable = str(self._provider.get("env_key") or "")
        source = self._layers.source(variable)
        if self._named:
            return self._named_for_provider(self._named, variable, source)
        if variable and not (source and source.key(variable)):
            raise InputError(f"Codex's provider '{self._id}' needs a key. Set {variable}.")
        if variable:
            return Payer(f"the key in {self._layers.naming(variable)}, as Codex's settings say")
        if self._id.startswith(_BEDROCK):
            return Payer("your AWS account")
        if any(self._provider.get(name) for name in _OWN_CREDENTIALS):
            return Payer(f"the credential that Codex's settings give to '{self._id}'")
        return Payer("whoever runs that server")

    def _named_for_provider(self, named: str, variable: str, source: Layer | None) -> Payer:
        if not variable:
            raise InputError(
                f"Codex's provider '{self._id}' has no env_key, so it cannot use the key in "
                f"{named}. Give it one, or leave out the agent's key_variable."
            )
        key = shell().key(named)
        if source and source.is_fixed and source.get(variable) != key:
            raise InputError(
                f"Codex would use {source.naming(variable)}, and not the key in {named}. "
                "Remove it from that file, or leave out the agent's key_variable."
            )
        return Payer(f"the key in {named}", {variable: key})

    def _openai_route(self, url: str) -> Route:
        """Return the route of a provider that takes OpenAI's login, or a key in its place."""
        if self._named:
            return self._key_route(url, _Key(shell(), self._named))
        key = self._first_key()
        login = _login()
        if login is None:
            if key is None:
                raise InputError(f"codex is not logged in. {HOW_TO_LOG_IN}")
            return self._key_route(url, key, why=", since codex is not logged in")
        # A key that Codex keeps may be the gateway's, but a ChatGPT login never is.
        if key and _is_gateway(url) and (login is _Login.CHATGPT or key.variable == _OWN_KEY):
            return self._key_route(url, key)
        if login is _Login.CHATGPT:
            self._require_plan_at_openai(url)
        unused = f" (not {key.words})" if key else ""
        own_url = _PLAN_URL if login is _Login.CHATGPT else _API_URL
        return self._route_to(url or own_url, Payer(login.value + unused, is_login=True))

    def _first_key(self) -> _Key | None:
        """Return the key that would pay in place of a login. One beside an address is preferred."""
        candidates = (
            (self._layers.source(_OWN_KEY), _OWN_KEY),
            (self._layers.source(_SHARED_URL), _SHARED_KEY),
            (self._layers.source(_SHARED_KEY), _SHARED_KEY),
        )
        for source, variable in candidates:
            if source and source.key(variable):
                return _Key(source, variable)
        return None

    def _require_plan_at_openai(self, url: str) -> None:
        if _is_gateway(url):
            way_out = f"Put that server's key in {_OWN_KEY} (any word, if it needs none)."
            raise login_would_leak("your ChatGPT login", url, self._url_setting(), way_out)
        if _is_gateway(self._config.get("chatgpt_base_url")):
            raise self._leak_to_chatgpt_url()

    def _leak_to_chatgpt_url(self) -> InputError:
        return InputError(
            "chatgpt_base_url in Codex's config.toml would send your ChatGPT login to "
            f"{host_of(self._config['chatgpt_base_url'])}. Remove it, or run: codex logout"
        )

    def _key_route(self, url: str, key: _Key, why: str = "") -> Route:
        """Return the route on which this key goes to the address that it is for."""
        variable = key.variable
        if self._config.get("forced_login_method") == "chatgpt":
            raise InputError(
                "forced_login_method in Codex's config.toml allows only a ChatGPT login, so the "
                f"key in {variable} cannot pay. Remove that setting, or use another agent."
            )
        payer = Payer(key.words + why, {_OWN_KEY: key.source.key(variable)})
        nearest_first = Layers([key.source, *self._layers.strongest_first])
        its_url = "" if variable == _OWN_KEY else nearest_first.url(_SHARED_URL)
        if not its_url or host_of(its_url) == host_of(url or _API_URL):
            return self._route_to(url or _API_URL, payer)
        if not url and self._id == _BUILT_IN:
            _require_no_secret_in(its_url)
            return replace(self._route_to(its_url, payer), settings={"openai_base_url": its_url})
        if self._named and variable != _SHARED_KEY:
            return self._route_to(url or _API_URL, payer)
        raise InputError(
            f"The key in {variable} is for {host_of(its_url)}, as {_SHARED_URL} says, but Codex's "
            f"config.toml would send it to {host_of(url or _API_URL)}. Put that server's key in "
            f"{_OWN_KEY}."
        )

    def _route_to(self, url: str, payer: Payer) -> Route:
        scheme = urlsplit(url).scheme
        order = (f"{scheme.upper()}_PROXY", f"{scheme}_proxy", "ALL_PROXY", "all_proxy")
        place = Place(self._name_of(url), url, proxy_to(url, self._layers, order))
        variables: dict[str, str | None] = {**proxy_exceptions(place, self._layers), **payer.keys}
        if payer.is_login:
            variables |= {_OWN_KEY: None, _SHARED_KEY: None}
        return Route(place.words + self._unused_url_note(url), payer, variables)

    def _name_of(self, url: str) -> str:
        if url in (_API_URL, _PLAN_URL):
            return "OpenAI"
        if self._id.startswith(_BEDROCK) and not self._provider.get("base_url"):
            return "Amazon Bedrock"
        return host_of(url)

    def _unused_url_note(self, url: str) -> str:
        shared_url = self._layers.get(_SHARED_URL)
        if not _is_gateway(shared_url) or host_of(shared_url) == host_of(url):
            return ""
        return f" (not to the address in {_SHARED_URL})"


def _is_gateway(url: str | None) -> bool:
    """Return whether this is an address, and not one of OpenAI's own."""
    return bool(url) and not is_within(str(url), _DOMAINS)


def _require_no_secret_in(url: str) -> None:
    """Raise `InputError` unless the address can go on a command line, where anyone can read it."""
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query:
        raise InputError(
            f"{_SHARED_URL} holds a password or a query, so it cannot be passed to Codex. "
            "Put the address under openai_base_url in Codex's config.toml."
        )


def _login() -> _Login | None:
    """Ask Codex what it has stored. None if it is not logged in."""
    status = ask(["codex", "login", "status"], {_OWN_KEY: None, _SHARED_KEY: None})
    said = status.stdout + status.stderr
    _, is_broken, problem = said.partition("Error loading configuration: ")
    if is_broken:
        raise InputError(f"Codex cannot load its own config.toml. Mend it: {problem.strip()}")
    if status.returncode != 0:
        return None
    # Only what is known to be an API key is let through to another server.
    return _Login.API_KEY if "API key" in said else _Login.CHATGPT
