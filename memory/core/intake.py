"""The door for users' text: everything that may be stored or logged comes through here."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from memory.core.errors import InvalidInputError
from memory.core.mask_patterns import also_masking
from memory.core.masking import mask_secrets
from memory.core.policy import Policy
from memory.core.text import clean

MAX_TEXT_LENGTH = 100_000
MAX_QUERY_LENGTH = 8_000


class _HasPolicy(Protocol):
    def policy(self) -> Policy: ...


class _HasStore(Protocol):
    @property
    def _store(self) -> _HasPolicy: ...


S = TypeVar("S", bound=_HasStore)
P = ParamSpec("P")
R = TypeVar("R")


def masks_by_policy(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """For a method by which text enters a workspace: what it admits is masked by the policy's patterns."""

    @wraps(method)
    def masking(self: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with also_masking(self._store.policy().mask_patterns):
            return method(self, *args, **kwargs)

    return masking


def admitted(text: object, *, what: str, limit: int = MAX_TEXT_LENGTH) -> str:
    """The text, cleaned and with its secrets masked."""
    if not isinstance(text, str):
        raise InvalidInputError(f"The {what} must be a string, not {type(text).__name__}.")
    if len(text) > limit:
        raise InvalidInputError(
            f"The {what} is too long: {len(text):,} characters, and the limit is {limit:,}. "
            "Shorten it, or import it as a file."
        )
    return mask_secrets(clean(text))


def admitted_query(text: object, *, what: str) -> str:
    if query := admitted(text, what=what, limit=MAX_QUERY_LENGTH):
        return query
    raise InvalidInputError(f"The {what} is empty. Type some words.")
