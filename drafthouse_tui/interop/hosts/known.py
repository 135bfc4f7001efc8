"""Lists the hosts."""

from drafthouse_tui.interop.hosts.base import Host
from drafthouse_tui.interop.hosts.claude import Claude
from drafthouse_tui.interop.hosts.codex import Codex
from drafthouse_tui.interop.hosts.gemini import Gemini

HOSTS: dict[str, Host] = {host.NAME: host for host in (Claude(), Codex(), Gemini())}
