"""Lists the services that Claude Code can get its models from, and says which one is chosen."""

from dataclasses import dataclass

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.clis.routes.layers import Layers
from drafthouse_tui.agents.clis.routes.proxies import proxy_to
from drafthouse_tui.agents.clis.routes.route import Place

URL_VARIABLE = "ANTHROPIC_BASE_URL"

_PROXY_ORDER = ("https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY")
_ON = ("1", "true", "yes", "on")


@dataclass(frozen=True, kw_only=True)
class Provider:
    """Describes one such service."""

    id: str
    """What `claude auth status` calls it."""
    name: str
    url_variable: str
    host: str
    """Its own host, by which NO_PROXY is matched. It is never given to Claude Code."""
    switch: str = ""
    """It completes CLAUDE_CODE_USE_... and CLAUDE_CODE_SKIP_..._AUTH."""
    cloud: str = ""
    """Whose account pays for it."""

    def skips_login(self, layers: Layers) -> bool:
        """Return whether the cloud's credentials are left to a gateway that stands before it."""
        return layers.get(f"CLAUDE_CODE_SKIP_{self.switch}_AUTH").lower() in _ON


ANTHROPIC = Provider(
    id="firstParty", name="Anthropic", url_variable=URL_VARIABLE, host="api.anthropic.com"
)
_CLOUDS = (
    Provider(
        id="bedrock",
        name="Amazon Bedrock",
        url_variable="ANTHROPIC_BEDROCK_BASE_URL",
        host="bedrock-runtime.{aws_region}.amazonaws.com",
        switch="BEDROCK",
        cloud="AWS",
    ),
    Provider(
        id="mantle",
        name="Amazon Bedrock",
        url_variable="ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
        host="bedrock-mantle.{aws_region}.api.aws",
        switch="MANTLE",
        cloud="AWS",
    ),
    Provider(
        id="anthropicAws",
        name="Claude Platform on AWS",
        url_variable="ANTHROPIC_AWS_BASE_URL",
        host="aws-external-anthropic.{aws_region}.api.aws",
        switch="ANTHROPIC_AWS",
        cloud="AWS",
    ),
    Provider(
        id="foundry",
        name="Microsoft Foundry",
        url_variable="ANTHROPIC_FOUNDRY_BASE_URL",
        host="{azure_resource}.services.ai.azure.com",
        switch="FOUNDRY",
        cloud="Azure",
    ),
    Provider(
        id="anthropicGoogleCloud",
        name="Claude Platform on Google Cloud",
        url_variable="ANTHROPIC_GOOGLE_CLOUD_BASE_URL",
        host="claude.googleapis.com",
        switch="ANTHROPIC_GOOGLE_CLOUD",
        cloud="Google Cloud",
    ),
    Provider(
        id="vertex",
        name="Google Vertex AI",
        url_variable="ANTHROPIC_VERTEX_BASE_URL",
        host="aiplatform.googleapis.com",
        switch="VERTEX",
        cloud="Google Cloud",
    ),
)


def chosen_provider(layers: Layers) -> Provider:
    """Return the cloud that is switched on, or else Anthropic."""
    for cloud in _CLOUDS:
        if layers.get(f"CLAUDE_CODE_USE_{cloud.switch}").lower() in _ON:
            return cloud
    return ANTHROPIC


def chosen_place(layers: Layers) -> Place:
    """Return where Claude Code sends its requests, with these layers."""
    provider = chosen_provider(layers)
    own_host = provider.host.format(
        aws_region=layers.get("AWS_REGION") or "us-east-1",
        azure_resource=layers.get("ANTHROPIC_FOUNDRY_RESOURCE") or "resource",
    )
    url = layers.url(provider.url_variable) or f"https://{own_host}"
    is_own = url.startswith("https://") and host_of(url) == own_host
    name = provider.name if is_own else host_of(url)
    return Place(name, url, proxy_to(url, layers, _PROXY_ORDER))
