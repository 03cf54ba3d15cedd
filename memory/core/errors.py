"""Expected failures. Each message names the cause and the remedy, so any surface can show it as is."""


class MemloupeError(Exception):
    """Base class of every failure that Memloupe expects."""


class InvalidInputError(MemloupeError):
    """An argument, setting or file that cannot be used. Nothing was changed."""


class NotFoundError(MemloupeError):
    """An id that names nothing in this scope. Another user's id looks the same."""

    def __init__(self, what: str, identifier: str, note: str = "") -> None:
        message = f"No {what} has the id {identifier!r} here. Check the id, the tenant and the user. {note}"
        super().__init__(message.strip())


class UnauthorizedError(MemloupeError):
    """The caller has not shown who they are."""


class ForbiddenError(MemloupeError):
    """The caller may not do this."""


class StoreError(MemloupeError):
    """The workspace cannot be opened, read or written."""


class ModelError(MemloupeError):
    """A model is not loaded, cannot be reached, or gave an unusable reply."""


class UnusableReplyError(ModelError):
    """A model answered, but not in a way that can be used. It may do better with the next request."""


class InputTooLongError(ModelError):
    """The input does not fit the model's context, so a shorter one may succeed."""
