"""Routes that say how much a user holds, and whether the server works."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from pydantic import Field

from memory.core.errors import MemloupeError
from memory.core.record import Tier
from memory.server.caller import CALLER, Caller
from memory.server.responses import Result
from memory.server.rest.dependencies import Opened, Reply, Scoped
from memory.services.values import Finding, Part, State

router = APIRouter(tags=["Status"])


class TierSize(Result):
    live: int = Field(validation_alias="count")
    tokens: int


class Statistics(Result):
    live: int
    expired: int
    superseded: int
    archived: int
    trashed: int
    tokens: int = Field(description="Of the live memories.")
    tiers: dict[Tier, TierSize]


class PartHealth(Result):
    part: Part
    state: State
    detail: str


class Health(Result):
    state: State = Field(description="The worst of its parts.")
    parts: list[PartHealth] = Field(description="Only for the operator, since they name folders and hosts.")


@router.get("/stats")
def stats(services: Opened, reply: Reply, scope: Scoped) -> Statistics:
    """A scope with no task or agent covers all of them."""
    result = services.memories.stats(scope)
    return reply(result, Statistics.model_validate(result))


@router.get("/health", responses={HTTPStatus.SERVICE_UNAVAILABLE: {"model": Health}})
def health(request: Request, response: Response) -> Health:
    """Needs no credentials. The status is 503 only if the store cannot be used."""
    try:
        findings = request.app.state.services().storage.pulse()
    except MemloupeError as error:
        findings = [Finding("store", State.FAILED, str(error))]
    worst = max((finding.state for finding in findings), key=list(State).index)
    # Without its index a workspace still takes writes, so a load balancer should keep it.
    if any(finding.part == "store" and finding.state is State.FAILED for finding in findings):
        response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
    shown = findings if request.scope.get(CALLER) == Caller() else []
    return Health(state=worst, parts=list(map(PartHealth.model_validate, shown)))
