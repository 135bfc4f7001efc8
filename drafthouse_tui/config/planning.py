"""The set-up of a review, from flags, then the repository's config file, then the person's own."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from drafthouse_tui.agents.tools.source import Source
from drafthouse_tui.config.files import (
    PROJECT_FILE,
    Config,
    ProjectConfig,
    load_project_config,
    repository_of,
)
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.panel_setup import checked, refuse_reseating, seated, with_preset
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Priority
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.original import read_original
from drafthouse_tui.text import one_line, well_formed

_SINGLE_SEATS = ("implementer", "supervisor", "judge")


@dataclass
class Planned:
    setup: Setup
    notes: list[str] = field(default_factory=list)
    """Settings that were passed over, and why."""


def plan_review(spec_path: Path, flags: Flags, config: Config) -> Planned:
    flags = with_preset(flags)
    notes = []
    lens_folder = Path.cwd()
    configured = {"pattern": config.pattern, "lens": config.lens, "supervisor": config.supervisor}
    # These make sense only together, so flags replace the config's as a whole.
    if flags.pattern or flags.lens or flags.supervisor or flags.reviewer:
        notes = [
            f"The config's '{key}' is not used, since flags seat this review."
            for key, value in configured.items()
            if value
        ]
    else:
        flags = replace(
            flags, pattern=config.pattern, lens=config.lens or (), supervisor=config.supervisor
        )
        lens_folder = config_path().parent
    named = replace(
        flags,
        reviewer=flags.reviewer or config.reviewers or [RULES_ACTOR],
        implementer=config.implementer if flags.implementer is None else flags.implementer,
        judge=config.judge if flags.judge is None else flags.judge,
    )
    repository = repository_of(spec_path)
    setup = Setup(**_agents(named, config), source=str(repository) if repository else None)
    planned = Planned(
        _overlaid(seated(setup, flags, lens_folder), config, config_path().parent), notes
    )
    if repository and (repository / PROJECT_FILE).exists():
        _overlay_project(planned, repository)
    planned.setup = _overlaid(planned.setup, flags, Path.cwd())
    if flags.thorough:
        planned.setup = _made_thorough(planned.setup)
    return planned


def plan_resume(stored: Setup, flags: Flags, config: Config) -> Planned:
    """A review keeps its settings, so that a budget holds. Only flags and the agents' definitions can change them."""
    refuse_reseating(stored, flags)
    agents: dict[str, Any] = {"reviewers": tuple(map(config.catalog.refreshed, stored.reviewers))}
    agents |= {
        role: config.catalog.refreshed(agent)
        for role in _SINGLE_SEATS
        if (agent := getattr(stored, role))
    }
    agents |= _agents(flags, config) | ({"judge": None} if flags.judge is False else {})
    setup = _overlaid(checked(stored.model_copy(update=agents)), flags, Path.cwd())
    return Planned(_made_thorough(setup) if flags.thorough else setup)


def _made_thorough(setup: Setup) -> Setup:
    if all(agent.backend == RULES_ACTOR for agent in setup.reviewers):
        raise InputError(
            "--thorough needs a model, and the built-in rules have none. Name one with --reviewer."
        )
    return setup.model_copy(update={"thorough": True})


def _agents(flags: Flags, config: Config) -> dict[str, Any]:
    """The fields of a `Setup` for those that the flags name."""
    others = {role: name for role in _SINGLE_SEATS if isinstance(name := getattr(flags, role), str)}
    if flags.reply_format and not (flags.reviewer or others):
        raise InputError(
            "--reply-format is for an agent named beside it. Add --reviewer or --implementer."
        )
    agents = config.catalog.resolve(
        [*others.values(), *flags.reviewer], flags.base_url, flags.reply_format
    )
    reviewers = {"reviewers": tuple(agents[len(others) :])} if flags.reviewer else {}
    return {**dict(zip(others, agents, strict=False)), **reviewers}


def _overlaid(setup: Setup, layer: Flags | ProjectConfig, folder: Path) -> Setup:
    """Paths in `layer` start from `folder`."""
    changes: dict[str, Any] = {}
    if layer.rounds is not None:
        changes["rounds"] = layer.rounds
    if layer.fail_on is not None:
        changes["fail_on"] = Priority(layer.fail_on.upper())
    if layer.budget is not None:
        changes["budget_usd"] = layer.budget or None
    if layer.brief is not None:
        changes["brief"] = well_formed(layer.brief).strip()
    if layer.context is not None:
        paths = [_path(folder, name) for name in layer.context]
        changes["context"] = tuple(
            (well_formed(path.name), read_original(path)[0]) for path in paths
        )
    if layer.source is not None:
        changes["source"] = (
            None if layer.source is False else _source_folder(_path(folder, layer.source))
        )
    return setup.model_copy(update=changes)


def _path(folder: Path, name: str) -> Path:
    try:
        if "\0" not in name:
            return folder / Path(name).expanduser()
    except RuntimeError:
        pass
    raise InputError(f"'{name}' is not a path. Check the setting.")


def _source_folder(path: Path) -> str:
    if not os.path.isdir(path):  # noqa: PTH112  (Path raises on a name that is too long)
        raise InputError(
            f"The source {path} is not a folder. Name the code's folder, or use --source none."
        )
    return str(path.resolve())


def _overlay_project(planned: Planned, repository: Path) -> None:
    """The file may be a stranger's: it cannot spend or share more, and what it does set is announced."""
    path = repository / PROJECT_FILE
    setup = planned.setup
    project, refused = load_project_config(path)
    reasons = dict.fromkeys(refused, "only your own config can set that")
    if (project.rounds or 0) > setup.rounds:
        reasons["rounds"] = "it cannot raise that"
    if project.budget and setup.budget_usd and project.budget > setup.budget_usd:
        reasons["budget"] = "it cannot raise that"
    offered = Source(repository).offers
    for key, names in (
        ("context", project.context or []),
        ("source", [project.source] if project.source else []),
    ):
        if not all(offered(_path(repository, name)) for name in names):
            reasons[key] = (
                "it names something that is missing, ignored, outside the repository or may hold secrets"
            )
    if project.source and not (
        setup.source
        and Path(os.path.realpath(_path(repository, project.source))).is_relative_to(setup.source)
    ):
        reasons.setdefault("source", "it is outside the code that your own config shares")
    planned.notes += [f"Ignored '{key}' in {path}: {reason}." for key, reason in reasons.items()]
    if used := [
        f"{key} = {one_line(str(value), 60)}"
        for key, value in project
        if value is not None and key not in reasons
    ]:
        planned.notes.append(f"From {path}, unless a flag says otherwise: {'; '.join(used)}")
    allowed = project.model_copy(update={key: None for key in reasons if key not in refused})
    planned.setup = _overlaid(setup, allowed, repository)
