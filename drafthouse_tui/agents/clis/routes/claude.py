"""Finds Claude Code's route.

A review runs it with `--restricted`, which leaves out the person's settings file along with its
hooks. So the route is taken from that file, and handed back in one that holds nothing else.
"""

import json
import re
import tempfile
from dataclasses import replace

from drafthouse_tui.agents.addresses import host_of, through_proxy
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.clis.routes import claude_settings
from drafthouse_tui.agents.clis.routes.claude_providers import (
    ANTHROPIC,
    URL_VARIABLE,
    chosen_place,
    chosen_provider,
)
from drafthouse_tui.agents.clis.routes.claude_settings import KEY_HELPER
from drafthouse_tui.agents.clis.routes.files import shown
from drafthouse_tui.agents.clis.routes.layers import Layer, Layers, shell
from drafthouse_tui.agents.clis.routes.proxies import proxy_exceptions
from drafthouse_tui.agents.clis.routes.route import (
    Json,
    Payer,
    Place,
    Route,
    ask,
    is_same_address,
    login_would_leak,
    project_would_be_bypassed,
)
from drafthouse_tui.errors import InputError

HOW_TO_LOG_IN = "To log in, run: claude auth login"

_API_KEY = "ANTHROPIC_API_KEY"
_TOKEN = "ANTHROPIC_AUTH_TOKEN"
_LOGIN_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
_CREDENTIALS = (_TOKEN, _API_KEY, KEY_HELPER)
# A gateway before a cloud takes a token. An API key beside it is one for Anthropic.
_CLOUD_GATEWAY_CREDENTIALS = (_TOKEN, KEY_HELPER)
_HEADERS = "ANTHROPIC_CUSTOM_HEADERS"
_SOCKET = "ANTHROPIC_UNIX_SOCKET"
_REPORTED_URL = re.compile(r" base URL: (\S+)")


def claude_route(spec: AgentSpec) -> Route:
    """Return the route that the person has set up, or raise `InputError` if it cannot be taken."""
    layers = claude_settings.own_layers()
    if layers.get(_SOCKET):
        raise InputError(
            f"{layers.naming(_SOCKET)} sends Claude Code's requests to a socket, so it is not "
            "known where the spec would go. Remove it, or use another agent."
        )
    _require_no_project_route(layers)
    finder = _Finder(spec, layers)
    return finder.confirmed(finder.route(finder.payer()))


def _require_no_project_route(layers: Layers) -> None:
    """Raise `InputError` if plain `claude`, started here, would go elsewhere or on a key."""
    ours = chosen_place(layers)
    holder = layers.holder(_CREDENTIALS, URL_VARIABLE, ours.url)
    our_keys = [holder.get(name) for name in _CREDENTIALS] if holder else []
    project = claude_settings.project_layers()
    fixed = [layer for layer in layers.strongest_first if layer.is_fixed]

    def place_with(project_layers: list[Layer]) -> Place:
        return chosen_place(Layers([*fixed, *project_layers, *layers.strongest_first]))

    theirs = place_with(project)
    goes_elsewhere = theirs.words != ours.words or not is_same_address(theirs.url, ours.url)
    own_file = shown(claude_settings.user_file())
    for index, layer in enumerate(project):
        file = shown(layer.file) if layer.file else ""
        # The file to name is the strongest one without which the place would be another.
        if goes_elsewhere and place_with(project[index + 1 :]) != theirs:
            raise project_would_be_bypassed(file, theirs.beside(ours), ours.words, own_file)
        its_keys = {layer.get(name) for name in _CREDENTIALS} - {""}
        has_other_key = bool(its_keys) and its_keys.isdisjoint(our_keys)
        if has_other_key and not (holder and holder.is_fixed):
            instead = "your own key" if holder else "your login"
            raise project_would_be_bypassed(file, "a key of its own", instead, own_file)


class _Finder:
    """Pairs the place that the layers choose with the credential that belongs to it."""

    def __init__(self, spec: AgentSpec, layers: Layers) -> None:
        self._named = spec.key_variable
        self._layers = layers
        self._provider = chosen_provider(layers)
        self._place = chosen_place(layers)
        self._is_gateway = self._place.name != self._provider.name

    def payer(self) -> Payer:
        """Work out who pays. This may run Claude Code, and raises `InputError` if nobody can."""
        if self._provider is not ANTHROPIC:
            return self._cloud_payer()
        holder = self._holder(*_CREDENTIALS)
        if self._named:
            return self._named_payer(self._named, holder)
        # A key that is merely in the shell may be there for any program, so a login comes first.
        if holder and (holder.file or self._is_gateway):
            return self._held_payer(holder, _CREDENTIALS)
        if self._is_gateway:
            raise login_would_leak(
                "any login that Claude Code has",
                self._place.url,
                self._layers.naming(URL_VARIABLE),
                f"Set {_TOKEN} beside it (to any word, if that server needs none), or remove it.",
            )
        return self._login_payer(holder)

    def _holder(self, *names: str) -> Layer | None:
        return self._layers.holder(names, self._provider.url_variable, self._place.url)

    def _held_payer(self, holder: Layer, names: tuple[str, ...]) -> Payer:
        keys = {name: holder.key(name) for name in names if name != KEY_HELPER}
        keys[KEY_HELPER] = holder.get(KEY_HELPER)
        keys = {name: key for name, key in keys.items() if key and self._layers.get(name)}
        sources = [
            f"{'from' if name == KEY_HELPER else 'in'} {holder.naming(name)}" for name in keys
        ]
        return Payer(f"the key {' or '.join(sources)}", keys)

    def _named_payer(self, named: str, holder: Layer | None) -> Payer:
        if holder and holder.file and (holder.is_fixed or holder.get(URL_VARIABLE)):
            raise InputError(
                f"{shown(holder.file)} sends the spec to {self._place.name} with a key of its own, "
                f"so the key in {named} is not for there. Leave out the agent's key_variable."
            )
        # A token and a key are sent in different headers.
        variable = _TOKEN if named == _TOKEN else _API_KEY
        return Payer(f"the key in {named}", {variable: shell().key(named)})

    def _cloud_payer(self) -> Payer:
        provider = self._provider
        if self._named:
            raise InputError(
                f"Claude Code is set up for {provider.name}, which cannot use the key in "
                f"{self._named}. Leave out the agent's key_variable."
            )
        if not provider.skips_login(self._layers):
            return Payer(f"your {provider.cloud} account")
        holder = self._holder(*_CLOUD_GATEWAY_CREDENTIALS)
        if holder and self._is_gateway:
            return self._held_payer(holder, _CLOUD_GATEWAY_CREDENTIALS)
        return Payer(f"the {provider.cloud} account behind that server")

    def _login_payer(self, holder: Layer | None) -> Payer:
        """Let the login pay if there is one. `holder` has a key, for when there is none."""
        status = _status(self.route(Payer("no key", is_login=True)))
        by_key = self._held_payer(holder, _CREDENTIALS) if holder else None
        if not status.get("loggedIn"):
            if by_key is None:
                raise InputError(f"claude is not logged in. {HOW_TO_LOG_IN}")
            return replace(by_key, words=f"{by_key.words}, since claude is not logged in")
        keeps_key = "key" in str(status.get("authMethod")).lower() or status.get("apiKeySource")
        words = "the API key that Claude Code keeps" if keeps_key else "your Claude subscription"
        return Payer(f"{words} (not {by_key.words})" if by_key else words, is_login=True)

    def route(self, payer: Payer) -> Route:
        """Return the route on which Claude Code has this payer's credentials, and no others."""
        keys = dict(payer.keys)
        settings = claude_settings.carried_settings(self._layers)
        settings.pop(KEY_HELPER, None)
        if KEY_HELPER in keys:
            settings[KEY_HELPER] = keys.pop(KEY_HELPER)
        # Headers often carry a gateway's key, so they too stay with their address.
        with_headers = self._holder(_HEADERS)
        denied = [_API_KEY, _TOKEN] if payer.is_login else [_API_KEY, _TOKEN, _LOGIN_TOKEN]
        variables: dict[str, str | None] = {
            **claude_settings.carried_variables(self._layers),
            **proxy_exceptions(self._place, self._layers),
            **dict.fromkeys(denied),
            _HEADERS: with_headers.get(_HEADERS) if with_headers else None,
            **keys,
        }
        # ~/.claude.json is loaded in any case, and only a settings file overrides its variables.
        settings["env"] = {name: value or "" for name, value in variables.items()}
        return Route(self._place.words, payer, variables, settings)

    def confirmed(self, route: Route) -> Route:
        """Check a route against Claude Code's own report, since some settings are in no file."""
        status = _status(route)
        hosts = [host_of(url) for url in _REPORTED_URL.findall(_report(route, "--text"))]
        provider = status.get("apiProvider", ANTHROPIC.id)
        if provider not in (self._provider.id, ANTHROPIC.id):
            name = " or ".join(hosts) or f"the {provider} provider that Claude Code is set up for"
            destination = through_proxy(name, self._place.proxy)
            return replace(route, destination=destination, payer=Payer(f"your {provider} account"))
        expected = host_of(self._place.url)
        if provider != self._provider.id or (hosts and expected not in hosts):
            raise InputError(
                f"Claude Code would send the spec to {' or '.join(hosts) or ANTHROPIC.name}, by "
                f"settings that DraftHouse cannot read, and not to {self._place.name}. Put the "
                f"same address, and its key, in {shown(claude_settings.user_file())}."
            )
        helper_is_lost = status.get("authMethod") != "api_key_helper"
        if set(route.payer.keys) == {KEY_HELPER} and provider == ANTHROPIC.id and helper_is_lost:
            raise InputError(
                f"Claude Code does not take {self._layers.naming(KEY_HELPER)}. "
                "Run 'claude doctor', and mend what it finds in that file."
            )
        return route


def _report(route: Route, form: str) -> str:
    """Return what Claude Code says of its account, when it is set up as it will be for a turn."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(route.settings, file)
        file.flush()
        command = ["claude", "--restricted", "--settings", file.name, "auth", "status", form]
        return ask(command, route.variables).stdout


def _status(route: Route) -> Json:
    report = _report(route, "--json")
    try:
        status: Json = json.JSONDecoder().raw_decode(report, report.index("{"))[0]
    except ValueError:
        raise InputError(
            "'claude auth status' gave an answer that is not understood. Upgrade Claude Code."
        ) from None
    return status
