"""Works out the `Setup` of a new review, or of a resumed one.

A new review's settings are laid over one another, and a later layer wins: the defaults in `Setup`,
the person's `Config`, the repository's `ProjectConfig`, and last the `Flags`. A resumed review
starts from its stored `Setup`, and only flags are laid over that.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.catalog import AgentCatalog
from drafthouse_tui.config.files import (
    PROJECT_FILE,
    Config,
    ProjectConfig,
    load_project_config,
    repository_of,
)
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.panel_setup import (
    any_has_model,
    check_models,
    refuse_seat_changes,
    with_preset,
    with_seats,
)
from drafthouse_tui.debate.vocabulary import NO_IMPLEMENTER, RULES_ACTOR, Priority
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.original import read_original
from drafthouse_tui.files.paths import path_from, source_folder
from drafthouse_tui.text import one_line, well_formed

_LONGEST_VALUE_SHOWN = 60
_NOT_OFFERED = (
    "it names something that is missing, ignored, outside the repository or may hold secrets"
)


@dataclass
class Planned:
    """Holds a review's set-up, and what the person should know of it before it runs."""

    setup: Setup
    notes: list[str] = field(default_factory=list)
    """Such as the settings that were passed over, and why."""


@dataclass(frozen=True)
class BaseBranch:
    """Holds the repository's file as a pull request's base has it. It stands in for any on disk."""

    file_name: str
    settings: ProjectConfig = field(default_factory=ProjectConfig)
    personal_keys: Sequence[str] = ()
    context: tuple[tuple[str, str], ...] | None = None
    """The documents that its `context` names, unless one of them may not be read."""


@dataclass(frozen=True)
class _NamedAgents:
    """Holds the agents that some flags name. A role that they do not name is empty."""

    reviewers: tuple[AgentSpec, ...]
    implementer: AgentSpec | None
    author_revises: bool
    """The implementer was given as "none"."""
    supervisor: AgentSpec | None
    judge: AgentSpec | None


def plan_review(
    spec_path: Path, flags: Flags, config: Config, base: BaseBranch | None = None
) -> Planned:
    """Return the set-up of a new review, or raise `InputError` if its settings cannot work."""
    repository = repository_of(spec_path)
    config_folder = config_path().parent
    flags = with_preset(flags)

    # A pattern, its lenses and its agents make sense only together, so they come from one place.
    if flags.pattern or flags.lens or flags.supervisor or flags.reviewer:
        notes = _notes_on_unused_panel(config)
        lens_folder = Path.cwd()
    else:
        flags = replace(
            flags, pattern=config.pattern, lens=config.lens or (), supervisor=config.supervisor
        )
        notes = []
        lens_folder = config_folder

    named = _named_agents(_with_configured_agents(flags, config), config.catalog)
    setup = Setup(
        reviewers=named.reviewers,
        implementer=named.implementer,
        author_revises=named.author_revises,
        supervisor=named.supervisor,
        judge=named.judge,
        source=str(repository) if repository else None,
    )
    setup = with_seats(setup, flags, lens_folder)

    setup = _overlaid(setup, config, config_folder, notes)
    if base:
        setup = _with_base_branch(setup, base, repository, notes)
    elif repository and (repository / PROJECT_FILE).exists():
        setup = _with_project_file(setup, repository, notes)
    return Planned(_with_flags(setup, flags, notes), notes)


def plan_resume(stored: Setup, flags: Flags, config: Config) -> Planned:
    """Return the set-up with which a stored review goes on.

    A review keeps its settings, so that its budget stays in force. Only flags, and the config's
    definitions of its agents, can change them.
    """
    refuse_seat_changes(stored, flags)
    setup = _with_refreshed_agents(stored, config.catalog)
    named = _named_agents(flags, config.catalog)
    setup = setup.changed(
        reviewers=named.reviewers or setup.reviewers,
        supervisor=named.supervisor or setup.supervisor,
        judge=named.judge or setup.judge,
    )
    if flags.implementer is not None:
        setup = setup.changed(implementer=named.implementer, author_revises=named.author_revises)
    if flags.judge is False:
        setup = setup.changed(judge=None)
    check_models(setup)
    notes: list[str] = []
    return Planned(_with_flags(setup, flags, notes), notes)


def _notes_on_unused_panel(config: Config) -> list[str]:
    panel = {"pattern": config.pattern, "lens": config.lens, "supervisor": config.supervisor}
    return [
        f"The config's '{key}' is not used, since flags choose the reviewers."
        for key, value in panel.items()
        if value
    ]


def _with_configured_agents(flags: Flags, config: Config) -> Flags:
    """Fill in the agents that the flags leave out. With no reviewer at all, the rules review."""
    return replace(
        flags,
        reviewer=flags.reviewer or config.reviewers or [RULES_ACTOR],
        implementer=config.implementer if flags.implementer is None else flags.implementer,
        judge=config.judge if flags.judge is None else flags.judge,
    )


def _named_agents(flags: Flags, catalog: AgentCatalog) -> _NamedAgents:
    """Resolve all the names at once, since --base-url goes to only some of them."""
    judge = None if flags.judge is False else flags.judge
    author_revises = flags.implementer == NO_IMPLEMENTER
    implementer = None if author_revises else flags.implementer
    wanted = (implementer, flags.supervisor, judge, *flags.reviewer)
    names = [name for name in wanted if name is not None]
    if flags.reply_format and not names:
        raise InputError(
            "--reply-format is for an agent named beside it. Add --reviewer or --implementer."
        )
    resolved = catalog.resolve(names, flags.base_url, flags.reply_format)
    agents = dict(zip(names, resolved, strict=True))
    return _NamedAgents(
        reviewers=tuple(agents[name] for name in flags.reviewer),
        implementer=None if implementer is None else agents[implementer],
        author_revises=author_revises,
        supervisor=None if flags.supervisor is None else agents[flags.supervisor],
        judge=None if judge is None else agents[judge],
    )


def _with_refreshed_agents(stored: Setup, catalog: AgentCatalog) -> Setup:
    return stored.changed(
        reviewers=tuple(catalog.refreshed(agent) for agent in stored.reviewers),
        implementer=catalog.refreshed(stored.implementer) if stored.implementer else None,
        supervisor=catalog.refreshed(stored.supervisor) if stored.supervisor else None,
        judge=catalog.refreshed(stored.judge) if stored.judge else None,
    )


def _with_flags(setup: Setup, flags: Flags, notes: list[str]) -> Setup:
    """Lay the last layer over the set-up."""
    setup = _overlaid(setup, flags, Path.cwd(), notes)
    if flags.source is not None:
        setup = setup.changed(source_by_flag=True)
    if not flags.thorough:
        return setup
    if not any_has_model(setup.reviewers):
        raise InputError(
            "--thorough needs a model, and the built-in rules have none. Name one with --reviewer."
        )
    return setup.changed(thorough=True)


def _overlaid(setup: Setup, layer: Flags | ProjectConfig, folder: Path, notes: list[str]) -> Setup:
    """Replace each setting that this layer gives, and add to `notes` what there is to say of it.

    The layer's paths start from `folder`.
    """
    if layer.rounds is not None:
        setup = setup.changed(rounds=layer.rounds)
    if layer.fail_on is not None:
        setup = setup.changed(fail_on=Priority(layer.fail_on.upper()))
    if layer.budget is not None:
        setup = setup.changed(budget_usd=layer.budget or None)
    if layer.brief is not None:
        setup = setup.changed(brief=well_formed(layer.brief).strip())
    if layer.context is not None:
        documents = [_context_document(path_from(folder, name), notes) for name in layer.context]
        setup = setup.changed(context=tuple(documents))
    if layer.source is False:
        setup = setup.changed(source=None)
    elif layer.source is not None:
        setup = setup.changed(source=source_folder(path_from(folder, layer.source)))
    return setup


def _context_document(path: Path, notes: list[str]) -> tuple[str, str]:
    """Return the name and the text of a related document."""
    name = well_formed(path.name)
    text, original = read_original(path)
    if note := original.encoding_note(name):
        notes.append(f"{note} If that is wrong, save it as UTF-8.")
    return name, text


def _with_project_file(own: Setup, repository: Path, notes: list[str]) -> Setup:
    """Lay the repository's file over the person's own set-up."""
    # Few reviews have this file, so the rest need not import the tools.
    from drafthouse_tui.agents.tools.source import Source

    path = repository / PROJECT_FILE
    project, personal_keys = load_project_config(path)
    excesses = _excesses(project, repository, own)
    code = Source(repository)
    if not all(code.offers(path_from(repository, name)) for name in project.context or []):
        excesses["context"] = _NOT_OFFERED
    allowed = project.model_copy(update=dict.fromkeys(excesses))
    setup = _overlaid(own, allowed, repository, notes)
    notes += _notes_on_project(str(path), allowed, personal_keys, excesses)
    return setup


def _with_base_branch(
    own: Setup, base: BaseBranch, repository: Path | None, notes: list[str]
) -> Setup:
    """Lay the base branch's file over the person's own set-up. `repository` is their clone."""
    excesses = _excesses(base.settings, repository, own)
    if base.settings.context and base.context is None:
        excesses["context"] = _NOT_OFFERED
    allowed = base.settings.model_copy(update=dict.fromkeys(excesses))
    # Its documents are those of the branch, and not those of whatever is checked out.
    but_context = allowed.model_copy(update={"context": None})
    setup = _overlaid(own, but_context, repository or Path(), notes)
    if allowed.context is not None:
        setup = setup.changed(context=base.context or ())
    notes += _notes_on_project(base.file_name, allowed, base.personal_keys, excesses)
    return setup


def _notes_on_project(
    name: str, allowed: ProjectConfig, personal_keys: Sequence[str], excesses: dict[str, str]
) -> list[str]:
    """Return what to say of all that a repository's file asks for."""
    ignored = dict.fromkeys(personal_keys, "only your own config can set that") | excesses
    notes = [f"Ignored '{key}' in {name}: {reason}." for key, reason in ignored.items()]
    used = [
        f"{key} = {one_line(str(value), _LONGEST_VALUE_SHOWN)}"
        for key, value in allowed
        if value is not None
    ]
    if used:
        notes.append(f"From {name}, unless a flag says otherwise: {'; '.join(used)}")
    return notes


def _excesses(project: ProjectConfig, repository: Path | None, own: Setup) -> dict[str, str]:
    """Map each limit or folder of code that is too much to the reason for ignoring it.

    The file may be a stranger's, so it cannot spend or share more than the person's `own` set-up.
    """
    cannot_raise = "it cannot raise that"
    reasons = {}
    if project.rounds is not None and project.rounds > own.rounds:
        reasons["rounds"] = cannot_raise
    if project.budget and own.budget_usd and project.budget > own.budget_usd:
        reasons["budget"] = cannot_raise
    if project.source and (reason := _reason_against_source(project.source, repository, own)):
        reasons["source"] = reason
    return reasons


def _reason_against_source(name: str, repository: Path | None, own: Setup) -> str | None:
    from drafthouse_tui.agents.tools.source import Source

    if repository is None:
        return "this folder is no clone of that repository"
    folder = path_from(repository, name)
    if not Source(repository).offers(folder):
        return _NOT_OFFERED
    if not (own.source and Path(os.path.realpath(folder)).is_relative_to(own.source)):
        return "it is outside the code that your own config shares"
    return None
