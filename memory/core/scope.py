"""Whose memory it is."""

import unicodedata
from dataclasses import dataclass

from memory.core.errors import InvalidInputError

MAX_NAME_LENGTH = 200
PROJECT_PREFIX = "project://"  # Starts the name of a task that is a project.
SHARED_USER = "(shared)"  # Holds what every user of its tenant recalls, and is curated like any other user.


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    """A tenant and a user, matched exactly, and optionally one of their agents and tasks.

    A recall sees its own task and agent, plus memories that have none. Listing, statistics and plans
    cover every task and agent that the scope leaves open.
    """

    tenant: str = "default"
    user: str = "default"
    agent: str | None = None
    task: str | None = None

    def __post_init__(self) -> None:
        for field in ("tenant", "user", "agent", "task"):
            value = getattr(self, field)
            if value is not None or field in ("tenant", "user"):
                object.__setattr__(self, field, checked_name(field, value))

    @property
    def owner(self) -> "Scope":
        """The same tenant and user, across all their agents and tasks."""
        return Scope(tenant=self.tenant, user=self.user)

    @property
    def in_project(self) -> bool:
        return self.task is not None and self.task.startswith(PROJECT_PREFIX)

    @property
    def shared(self) -> "Scope":
        """Where the tenant's shared memories are kept."""
        return Scope(tenant=self.tenant, user=SHARED_USER)


def checked_name(what: str, name: object) -> str:
    """A name as it is stored: NFC, so that one Korean name typed on two systems is one name."""
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError(f"The {what} is {name!r}. Give it a name that is not blank.")
    if len(name) > MAX_NAME_LENGTH:
        raise InvalidInputError(f"The {what} has {len(name):,} characters. Use at most {MAX_NAME_LENGTH}.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InvalidInputError(f"The {what} {name!r} holds a control character. Remove it.")
    return unicodedata.normalize("NFC", name)
