"""Reaches agents that speak the Agent Client Protocol (ACP).

`command` runs any such agent, and `opencode` runs that one with settings that confine it. Both talk
through a `Session`. The `acp` package is slow to import, so a backend's own module imports it only
once it is called.
"""
