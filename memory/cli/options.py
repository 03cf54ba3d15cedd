"""The options that commands have in common, each declared once."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from memory.cli.downloads import announcing_downloads
from memory.cli.project import project_task
from memory.core.arguments import parsed_duration
from memory.core.errors import InvalidInputError
from memory.core.scope import Scope
from memory.services import DATA_DIR_VARIABLE, Services, data_folder

DataDir = Annotated[
    Path | None,
    Option(
        "--data-dir",
        metavar="FOLDER",
        help=f"The workspace. By default ${DATA_DIR_VARIABLE}, or else your user-data folder.",
    ),
]


@dataclass(frozen=True, kw_only=True)
class WorkspaceOptions:
    data_dir: DataDir = None
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False

    @contextmanager
    def services(self) -> Iterator[Services]:
        with (
            closing(Services.open(data_folder(self.data_dir))) as services,
            announcing_downloads(services.models.status_of_all),
        ):
            yield services


@dataclass(frozen=True, kw_only=True)
class OwnerOptions(WorkspaceOptions):
    tenant: Annotated[str, Option(metavar="NAME", help="The tenant that the user belongs to.")] = "default"
    user: Annotated[str, Option(metavar="NAME", help="Whose memory it is.")] = "default"

    @property
    def scope(self) -> Scope:
        return Scope(tenant=self.tenant, user=self.user)


@dataclass(frozen=True, kw_only=True)
class ScopeOptions(OwnerOptions):
    task: Annotated[str | None, Option(metavar="NAME", help="Work within one of the user's tasks.")] = None

    @property
    def scope(self) -> Scope:
        return Scope(tenant=self.tenant, user=self.user, task=self.task)


@dataclass(frozen=True, kw_only=True)
class ProjectOptions(ScopeOptions):
    project: Annotated[
        bool, Option("--project", help="Take the task from the Git repository that this is run in.")
    ] = False

    @property
    def scope(self) -> Scope:
        if self.project and self.task:
            raise BadParameter("Give either --project or --task.")
        return replace(super().scope, task=project_task(Path.cwd())) if self.project else super().scope


Where = Annotated[
    str,
    Option(
        metavar="JSON", show_default=False, help='Only with this metadata, such as {"total": {"gte": 100}}.'
    ),
]
Shared = Annotated[bool, Option("--shared", help="For every user of the tenant to recall.")]


def with_common_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of a command's first parameter as options, since it has no option groups."""
    group, *own = inspect.signature(command).parameters.values()
    common = inspect.signature(group.annotation).parameters

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        command(group.annotation(**{name: arguments.pop(name) for name in common}), **arguments)

    gathered.__signature__ = inspect.Signature([*own, *common.values()])  # type: ignore[attr-defined]
    return gathered


def duration(text: str) -> timedelta:
    try:
        return parsed_duration(text)
    except InvalidInputError as error:
        raise BadParameter(str(error)) from error
