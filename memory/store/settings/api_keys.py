"""API keys. Only a digest is stored, so the database cannot give one away."""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime
from hashlib import sha256

from sqlalchemy import Connection, insert, select, update

from memory.core.errors import InvalidInputError
from memory.core.scope import checked_name
from memory.store.database.schema import api_keys
from memory.store.memories.rows import could_be_id

_PREFIX = "sk-memloupe-"  # The store gate masks this shape, so a pasted key is never remembered.


@dataclass(frozen=True, slots=True, kw_only=True)
class ApiKey:
    id: str
    name: str
    tenant: str
    for_user: str | None  # None gives access to every user of the tenant.
    for_agent: str | None
    created_at: datetime
    revoked_at: datetime | None = None


_KEYS = select(*(api_keys.c[field.name] for field in fields(ApiKey)))


class Keys:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def create(
        self, name: str, *, tenant: str, user: str | None = None, agent: str | None = None, at: datetime
    ) -> tuple[ApiKey, str]:
        """The new key and its secret text. The text is not stored, so this is the only time it is seen."""
        key = ApiKey(
            id=secrets.token_hex(6),
            name=checked_name("key's name", name),
            tenant=checked_name("tenant", tenant),
            for_user=None if user is None else checked_name("user", user),
            for_agent=None if agent is None else checked_name("agent", agent),
            created_at=at,
        )
        text = f"{_PREFIX}{key.id}-{secrets.token_hex(24)}"
        row = {field.name: getattr(key, field.name) for field in fields(key)}
        self._connection.execute(insert(api_keys), row | {"digest": _digest(text)})
        return key, text

    def opened_by(self, text: str) -> ApiKey | None:
        query = _KEYS.where(api_keys.c.digest == _digest(text), api_keys.c.revoked_at.is_(None))
        row = self._connection.execute(query).mappings().first()
        return ApiKey(**row) if row else None

    def listed(self) -> list[ApiKey]:
        rows = self._connection.execute(_KEYS.order_by(api_keys.c.created_at, api_keys.c.id))
        return [ApiKey(**row) for row in rows.mappings()]

    def revoke(self, key_id: str, at: datetime) -> ApiKey:
        named = api_keys.c.id == key_id
        if not (could_be_id(key_id) and self._connection.scalar(select(api_keys.c.id).where(named))):
            # The message leaves out the id, in case the secret key was pasted by mistake.
            raise InvalidInputError("No key has that id. List the ids with: memloupe keys list")
        self._connection.execute(
            update(api_keys).where(named, api_keys.c.revoked_at.is_(None)).values(revoked_at=at)
        )
        return ApiKey(**self._connection.execute(_KEYS.where(named)).mappings().one())


def _digest(text: str) -> str:
    # A key has 192 random bits, so a slow hash would add nothing.
    return sha256(text.encode()).hexdigest()
