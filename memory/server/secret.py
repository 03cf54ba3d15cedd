"""The secret that is required on any address but loopback. The command imports this, so keep it light."""

import os
from ipaddress import ip_address

from memory.core.errors import InvalidInputError

SECRET_VARIABLE = "MEMLOUPE_SECRET"

_SHORTEST = 16
_MAKE_ONE = 'To make one: python -c "import secrets; print(secrets.token_urlsafe())"'


def configured_secret() -> str | None:
    secret = os.environ.get(SECRET_VARIABLE, "").strip()
    if secret and not (len(secret) >= _SHORTEST and secret.isascii() and secret.isprintable()):
        raise InvalidInputError(
            f"{SECRET_VARIABLE} needs at least {_SHORTEST} characters, all printable ASCII. {_MAKE_ONE}"
        )
    return secret or None


def check_address(host: str, secret: str | None) -> None:
    if not (secret or is_loopback(host)):
        raise InvalidInputError(
            f"Other machines could reach the address {host!r}, so it needs a secret, which then guards the "
            f"dashboard and the API. Set {SECRET_VARIABLE}, or use --host 127.0.0.1. {_MAKE_ONE}"
        )


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
