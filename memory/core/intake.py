"""The door for users' text: everything that may be stored or logged comes through here."""

from memory.core.errors import InvalidInputError
from memory.core.language.secrets import mask_secrets
from memory.core.text import clean

MAX_TEXT_LENGTH = 100_000
MAX_QUERY_LENGTH = 8_000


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
