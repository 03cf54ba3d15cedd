"""What the routes share: the services, the caller's scope, and base models for bodies and pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Generic, Self, TypeVar, cast

from fastapi import Depends, Query, Request, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from memory.core.policy import LONGEST_LIFETIME
from memory.core.scope import Scope
from memory.core.wire import WHOLE_RESULT, packed
from memory.server.caller import Caller, Named, caller_of
from memory.services import Services

LARGEST_BODY = 4 * 2**20

T = TypeVar("T")

Seconds = Annotated[float, Field(gt=0, le=LONGEST_LIFETIME.total_seconds())]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]

# The guard has checked it already. This puts it in the OpenAPI document.
_BEARER = HTTPBearer(auto_error=False, description="An API key or the secret. Not needed on loopback.")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Paged(Named):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)


class Page(BaseModel, Generic[T]):
    items: list[T]
    total: int
    next_offset: int | None = Field(description="Null on the last page.")

    @classmethod
    def of(cls, items: Sequence[T], *, total: int, offset: int) -> Self:
        end = offset + len(items)
        return cls(items=list(items), total=total, next_offset=end if end < total else None)


def period(seconds: float | None) -> timedelta | None:
    return None if seconds is None else timedelta(seconds=seconds)


def _services(request: Request) -> Services:
    services: Services = request.app.state.ready()
    return services


async def _caller(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Caller:
    return caller_of(request)


Calling = Annotated[Caller, Depends(_caller)]


async def _scope(caller: Calling, named: Annotated[Named, Query()]) -> Scope:
    return caller.scope(named)


@dataclass(frozen=True, slots=True)
class _Reply:
    """Answers with the public JSON, or with the engine's own result if `Client` is asking."""

    is_whole: bool

    def __call__(self, result: object, public: T) -> T:
        return cast(T, Response(packed(result), media_type=WHOLE_RESULT)) if self.is_whole else public


async def _reply(request: Request) -> _Reply:
    return _Reply(request.headers.get("accept") == WHOLE_RESULT)


Reply = Annotated[_Reply, Depends(_reply)]
Opened = Annotated[Services, Depends(_services)]
Scoped = Annotated[Scope, Depends(_scope)]
