"""Finds Gemini CLI's route.

Left alone, it would load whichever `.env` lies above the folder that it runs in. So it is given an
empty one, and the person's own is read here and handed over as variables.
"""

from dataclasses import dataclass

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.clis.routes import gemini_settings
from drafthouse_tui.agents.clis.routes.files import shown
from drafthouse_tui.agents.clis.routes.gemini_settings import SELECTED_LOGIN
from drafthouse_tui.agents.clis.routes.layers import Layers, shell
from drafthouse_tui.agents.clis.routes.proxies import PROXY_VARIABLES, proxy_exceptions, proxy_to
from drafthouse_tui.agents.clis.routes.route import (
    Payer,
    Place,
    Route,
    is_same_address,
    is_within,
    login_would_leak,
    project_would_be_bypassed,
)
from drafthouse_tui.errors import InputError

HOW_TO_LOG_IN = "Set GEMINI_API_KEY, or run gemini once and sign in."
URL_VARIABLE = "GOOGLE_GEMINI_BASE_URL"

_GEMINI_KEY = "GEMINI_API_KEY"
_GOOGLE_KEY = "GOOGLE_API_KEY"
_HEADERS = "GEMINI_CLI_CUSTOM_HEADERS"
_DOMAINS = ("googleapis.com",)


@dataclass(frozen=True)
class _Method:
    """Describes one way in which Gemini CLI can sign in, and the service that it then uses."""

    id: str
    """What its settings call it."""
    name: str
    url: str
    url_variable: str
    payer: str
    """Who pays when it is given no key."""
    keys: tuple[str, ...] = ()
    """The variables that may have a key for it. It takes that key from the first."""


_CODE_ASSIST_URL = "https://cloudcode-pa.googleapis.com"
_BY_KEY = _Method(
    id="gemini-api-key",
    name="Google",
    url="https://generativelanguage.googleapis.com",
    url_variable=URL_VARIABLE,
    payer="the API key that Gemini CLI keeps",
    keys=(_GEMINI_KEY, _GOOGLE_KEY),
)
_VERTEX = _Method(
    id="vertex-ai",
    name="Google Vertex AI",
    url="https://aiplatform.googleapis.com",
    url_variable="GOOGLE_VERTEX_BASE_URL",
    payer="your Google Cloud account",
    keys=(_GOOGLE_KEY,),
)
_BY_ACCOUNT = _Method(
    id="oauth-personal",
    name="Google",
    url=_CODE_ASSIST_URL,
    url_variable="CODE_ASSIST_ENDPOINT",
    payer="your Google account",
)
_BY_MACHINE = _Method(
    id="compute-default-credentials",
    name="Google",
    url=_CODE_ASSIST_URL,
    url_variable="CODE_ASSIST_ENDPOINT",
    payer="this machine's Google Cloud account",
)
_METHODS = {method.id: method for method in (_BY_KEY, _VERTEX, _BY_ACCOUNT, _BY_MACHINE)} | {
    # A gateway is reached as Google's API is, with a key and another address.
    "gateway": _BY_KEY,
    "cloud-shell": _BY_MACHINE,
}


def gemini_route(spec: AgentSpec) -> Route:
    """Return the route that the person has set up, or raise `InputError` if it cannot be taken."""
    layers = gemini_settings.own_layers()
    _require_no_project_route(layers)
    method = _chosen_method(layers)
    if spec.key_variable and not method.keys:
        _require_free_choice(layers, spec.key_variable)
        method = _BY_KEY
    place = _place(method, layers)
    if spec.key_variable:
        payer = _named_payer(spec.key_variable, method, place, layers)
    else:
        payer = _payer(method, place, layers)
    # Headers often carry a gateway's key, so they too stay with their address.
    with_headers = layers.holder([_HEADERS], method.url_variable, place.url)
    if _ignores_gateway(method, layers) and with_headers and with_headers.get(URL_VARIABLE):
        with_headers = None
    from_files = [
        name for layer in layers.strongest_first if layer.file for name in layer.variables
    ]
    variables: dict[str, str | None] = {
        **{name: layers.get(name) for name in from_files},
        **proxy_exceptions(place, layers),
        **dict.fromkeys(_BY_KEY.keys),
        _HEADERS: with_headers.get(_HEADERS) if with_headers else None,
        **payer.keys,
    }
    note = f" (not to the address in {URL_VARIABLE})" if _ignores_gateway(method, layers) else ""
    settings = {"security": {"auth": {SELECTED_LOGIN: method.id}}}
    return Route(place.words + note, payer, variables, settings)


def _ignores_gateway(method: _Method, layers: Layers) -> bool:
    return method is not _BY_KEY and bool(layers.get(URL_VARIABLE))


def _chosen_method(layers: Layers) -> _Method:
    """Return the method that the settings select, or else the one that the variables imply."""
    if selected := layers.get(SELECTED_LOGIN):
        if selected not in _METHODS:
            raise InputError(
                f"{layers.naming(SELECTED_LOGIN)} is '{selected}', so it is not known where the "
                "spec would go. Run gemini, and sign in again with /auth."
            )
        return _METHODS[selected]
    if layers.get("GOOGLE_GENAI_USE_GCA") == "true":
        return _BY_ACCOUNT
    if layers.get("GOOGLE_GENAI_USE_VERTEXAI") == "true":
        return _VERTEX
    on_cloud = "true" in (layers.get("CLOUD_SHELL"), layers.get("GEMINI_CLI_USE_COMPUTE_ADC"))
    has_key = layers.get(_GEMINI_KEY) or layers.get(URL_VARIABLE)
    return _BY_MACHINE if on_cloud and not has_key else _BY_KEY


def _place(method: _Method, layers: Layers) -> Place:
    url = layers.url(method.url_variable) or method.url
    name = method.name if url.rstrip("/") == method.url else host_of(url)
    return Place(name, url, proxy_to(url, layers, PROXY_VARIABLES))


def _require_no_project_route(layers: Layers) -> None:
    """Raise `InputError` if plain `gemini`, started here, would use another service or server."""
    project = gemini_settings.project_layers()
    if project is None:
        return
    ours = _place(_chosen_method(layers), layers)
    method = _chosen_method(project)
    theirs = _place(method, project)
    goes_elsewhere = not is_same_address(theirs.url, ours.url)
    own_files = [layer.file for layer in layers.strongest_first]
    for name in (method.url_variable, SELECTED_LOGIN, "GOOGLE_GENAI_USE_VERTEXAI"):
        source = project.source(name)
        if goes_elsewhere and source and source.file and source.file not in own_files:
            own_file = shown(gemini_settings.own_home() / ".gemini" / source.file.name)
            raise project_would_be_bypassed(
                shown(source.file), theirs.beside(ours), ours.words, own_file
            )


def _require_free_choice(layers: Layers, named: str) -> None:
    source = layers.source(SELECTED_LOGIN)
    if source and source.is_fixed:
        raise InputError(
            f"{source.naming(SELECTED_LOGIN)} makes Gemini CLI use a login, and not the key in "
            f"{named}. Leave out the agent's key_variable."
        )


def _named_payer(named: str, method: _Method, place: Place, layers: Layers) -> Payer:
    holder = layers.holder(method.keys, method.url_variable, place.url)
    if holder and holder.file and holder.get(method.url_variable):
        raise InputError(
            f"{shown(holder.file)} sends the spec to {place.name} with a key of its own, so the "
            f"key in {named} is not for there. Leave out the agent's key_variable."
        )
    return Payer(f"the key in {named}", {method.keys[0]: shell().key(named)})


def _payer(method: _Method, place: Place, layers: Layers) -> Payer:
    """Work out who pays when the config names no key, or raise `InputError` if nobody can."""
    if holder := layers.holder(method.keys, method.url_variable, place.url):
        variable = next(name for name in method.keys if holder.key(name))
        key = {method.keys[0]: holder.key(variable)}
        return Payer(f"the key in {holder.naming(variable)}", key)
    # GOOGLE_VERTEX_BASE_URL is there for gateways that take the cloud's credentials.
    if method is not _VERTEX and not is_within(place.url, _DOMAINS):
        raise _leak(method, place, layers)
    if method is _BY_KEY and not layers.get(SELECTED_LOGIN):
        raise InputError(f"gemini is not logged in. {HOW_TO_LOG_IN}")
    has_project = layers.get("GOOGLE_CLOUD_PROJECT") and layers.get("GOOGLE_CLOUD_LOCATION")
    if method is _VERTEX and not has_project:
        raise InputError(
            f"Gemini CLI is set up for Vertex AI. Set {_GOOGLE_KEY}, or both GOOGLE_CLOUD_PROJECT "
            "and GOOGLE_CLOUD_LOCATION."
        )
    unused = [layers.naming(name) for name in _BY_KEY.keys if layers.get(name)]
    words = f"{method.payer} (not the key in {unused[0]})" if unused else method.payer
    return Payer(words, is_login=method is not _VERTEX)


def _leak(method: _Method, place: Place, layers: Layers) -> InputError:
    setting = layers.naming(method.url_variable)
    if method is not _BY_KEY:
        return login_would_leak("your Google login", place.url, setting, "Remove it.")
    way_out = f"Set {_GEMINI_KEY} beside it (to any word, if that server needs none), or remove it."
    return login_would_leak("any key that Gemini CLI keeps", place.url, setting, way_out)
