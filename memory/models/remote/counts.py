"""The token counts that a server reports, and what they show."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, NonNegativeInt, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

# No model's context is this small, so a lower count is a placeholder and shows nothing.
_SMALLEST_CONTEXT = 128
# Each takes a token or more with any tokenizer: a word, or a few characters of a script without spaces.
_TOKEN = re.compile(r"[\u3040-\u9fff]{1,4}|[^\W\u3040-\u9fff]\S*")


def _or_none(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None  # A good reply is not thrown away for a malformed count.


class Counts(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None

    def show_a_cut(self, sent: Iterable[str]) -> bool:
        """Whether the server read less than was sent. Ollama cuts at its context size without saying so."""
        return (
            _SMALLEST_CONTEXT <= (self.prompt_tokens or 0) < sum(len(_TOKEN.findall(text)) for text in sent)
        )


ReportedCounts = Annotated[Counts | None, WrapValidator(_or_none)]
