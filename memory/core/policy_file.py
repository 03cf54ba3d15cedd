"""The policy as a JSON file, to keep in git."""

import json
from pathlib import Path

from memory.core.errors import InvalidInputError
from memory.core.policy import Policy


def read_policy(file: Path) -> Policy:
    """A rule that the file leaves out has its default."""
    try:
        rules = json.loads(file.read_bytes())
    except OSError as error:
        raise InvalidInputError(f"{file} cannot be read: {error.strerror}. Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{file} is not JSON: {error}.") from error
    if not isinstance(rules, dict):
        raise InvalidInputError(f"{file} must hold one object of rules, such as `memloupe policy` prints.")
    try:
        return Policy().changed(**rules)
    except InvalidInputError as error:
        raise InvalidInputError(f"{file}: {error}") from error
