"""Keeps the --budget of a hook or a server, which serves many projects, from raising theirs."""

from dataclasses import replace

from drafthouse_tui.config.files import Config
from drafthouse_tui.config.flags import Flags


def with_budget_in_config(flags: Flags, config: Config) -> tuple[Flags, Config]:
    """Move an amount from the flags to the person's config, where a project's file can lower it."""
    if not flags.budget:
        return flags, config
    return replace(flags, budget=None), config.model_copy(update={"budget": flags.budget})
