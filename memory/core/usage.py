"""The tokens that one call to a chat model took."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Usage:
    """As the server reported it. A count that it did not report is None, and is never estimated."""

    prompt_tokens: int | None
    completion_tokens: int | None
    purpose: str = "reply"
    """What the call was for: "reply", or the name of the JSON schema that was asked for."""
    prompt_cut: bool = False
    """The server counted too few tokens to have read the whole prompt, as when Ollama's context is full."""
