"""A Markdown file's front matter, as metadata."""

from typing import Any

import yaml
from pydantic_core import to_jsonable_python

from memory.core.errors import InvalidInputError
from memory.core.metadata import admitted_metadata

_LONGEST = 10_000  # Characters. Every chunk of the document gets a copy.


def metadata_in(front_matter: str) -> dict[str, Any] | None:
    """Dates become ISO strings, which sort as dates do. None if it is not short, plain YAML."""
    try:
        # A few aliases can stand for gigabytes.
        if len(front_matter) > _LONGEST or any(
            isinstance(e, yaml.AliasEvent) for e in yaml.parse(front_matter)
        ):
            return None
        return admitted_metadata(to_jsonable_python(yaml.safe_load(front_matter) or {}, inf_nan_mode="null"))
    # A date such as 2026-02-30 is a ValueError, and a mistyped tag a LookupError or an AttributeError.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError, InvalidInputError):
        return None
