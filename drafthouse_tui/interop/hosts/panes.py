"""Lists the ways to open a pane beside the host, in the multiplexer or terminal that it runs in."""

import os
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

_TITLE = "DraftHouse"
_TMUX_SECONDS = 10


class _Client(NamedTuple):
    """Describes a terminal that is attached to the host's tmux session."""

    last_active: int
    name: str
    can_show_popup: bool
    """It is showing the host's window, and is not in control mode, which has no popups."""


def ways_to_open(command: list[str]) -> Iterator[list[str]]:
    """Yield command lines that would run `command` where the person can see it, the best first."""
    variables = os.environ
    if variables.get("TMUX") and variables.get("TMUX_PANE"):
        # Any other terminal that the variables name is the one in which tmux was first started.
        yield from _ways_in_tmux(variables["TMUX_PANE"], command)
    elif variables.get("ZELLIJ"):
        place = ["--floating", "-x", "0", "-y", "0", "--width", "100%", "--height", "100%"]
        yield ["zellij", "run", *place, "--close-on-exit", "--name", _TITLE, "--", *command]
    elif address := variables.get("KITTY_LISTEN_ON"):
        place = ["--type=overlay", f"--match=window_id:{variables.get('KITTY_WINDOW_ID')}"]
        yield ["kitty", "@", "--to", address, "launch", *place, "--title", _TITLE, *command]
    elif pane := variables.get("WEZTERM_PANE"):
        place = ["--bottom", "--percent", "90", "--pane-id", pane]
        yield ["wezterm", "cli", "split-pane", *place, "--", *command]


def _ways_in_tmux(pane: str, command: list[str]) -> Iterator[list[str]]:
    window = _ask_tmux("display-message", "-p", "-t", pane, "#{window_id}").strip()
    clients = _clients(pane, window)
    if not clients:
        return
    client = max(clients)
    # Over another window, a popup would take the keys that the person is typing there.
    if client.can_show_popup:
        # The whole screen, since the three panes need its width.
        size = ["-w", "100%", "-h", "100%"]
        title = f" {_TITLE}: quit to hand the plan back "
        yield ["tmux", "display-popup", "-c", client.name, "-E", *size, "-T", title, "--", *command]
    new_window = ["new-window", "-d", "-a", "-t", window, "-n", _TITLE, "--", *command]
    news = f"A plan is being reviewed in the window called {_TITLE}"
    yield ["tmux", *new_window, ";", "display-message", "-c", client.name, "-d", "5000", news]


def _clients(pane: str, window: str) -> list[_Client]:
    fields = "#{client_activity} #{client_control_mode} #{window_id} #{client_name}"
    clients = []
    for line in _ask_tmux("list-clients", "-t", pane, "-F", fields).splitlines():
        last_active, control_mode, its_window, name = line.split(" ", 3)
        can_show_popup = its_window == window and control_mode == "0"
        clients.append(_Client(int(last_active), name, can_show_popup))
    return clients


def _ask_tmux(*arguments: str) -> str:
    """Return what tmux prints, which is nothing if it cannot be reached."""
    try:
        return subprocess.run(
            ["tmux", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_TMUX_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
