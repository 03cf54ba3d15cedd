"""Who is calling, and which scopes they may use."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import HTTPConnection

from memory.core.errors import ForbiddenError
from memory.core.scope import MAX_NAME_LENGTH, SHARED_USER, Scope, checked_name
from memory.services.values import ApiKey

CALLER = "memloupe.caller"  # Where the guard leaves it in the ASGI scope.


class Named(BaseModel):
    """The scope that an address names. A misspelt name is refused, since it would mean the default user."""

    model_config = ConfigDict(extra="forbid")

    tenant: str | None = Field(None, max_length=MAX_NAME_LENGTH, description="The key's, or else `default`.")
    user: str | None = Field(None, max_length=MAX_NAME_LENGTH, description="The key's, or else `default`.")
    agent: str | None = Field(None, max_length=MAX_NAME_LENGTH, description="The key's, or else none.")
    task: str | None = Field(None, max_length=MAX_NAME_LENGTH)


@dataclass(frozen=True, slots=True)
class Caller:
    key: ApiKey | None = None  # None is the operator: whoever has the secret, or needs none.

    def scope(self, named: Named) -> Scope:
        key = self.key
        return Scope(
            tenant=_settled("tenant", named.tenant, key.tenant if key else None) or "default",
            user=_settled("user", named.user, key.for_user if key else None) or "default",
            agent=_settled("agent", named.agent, key.for_agent if key else None),
            task=named.task,
        )

    def shared(self, scope: Scope) -> Scope:
        """Where a shared memory is written."""
        if self.key and self.key.for_user not in (None, SHARED_USER):
            raise ForbiddenError("A user's key cannot write shared memories. Use a key for the whole tenant.")
        return scope.shared


def caller_of(connection: HTTPConnection) -> Caller:
    caller: Caller = connection.scope[CALLER]
    return caller


def _settled(what: str, named: str | None, bound: str | None) -> str | None:
    if named is None:
        return bound
    if bound not in (None, name := checked_name(what, named)):
        raise ForbiddenError(
            f"This key is for the {what} {bound!r} only. Leave out {what}, or use another key."
        )
    return name
