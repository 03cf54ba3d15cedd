"""The API keys for REST, and for MCP over HTTP."""

from memory.services.base import Service
from memory.store.settings.api_keys import ApiKey, Keys


class KeyService(Service):
    def listed(self, tenant: str | None = None) -> list[ApiKey]:
        """Of one tenant, or of all. Revoked keys are included."""
        with self._store.read() as tx:
            return [key for key in Keys(tx.connection).listed() if tenant in (None, key.tenant)]

    def create(self, name: str, *, tenant: str, user: str | None, agent: str | None) -> tuple[ApiKey, str]:
        """The key and its text. Only a hash of the text is stored."""
        now = self._moment()
        with self._store.write() as tx:
            return Keys(tx.connection).create(name, tenant=tenant, user=user, agent=agent, at=now)

    def revoke(self, key_id: str) -> ApiKey:
        now = self._moment()
        with self._store.write() as tx:
            return Keys(tx.connection).revoke(key_id, now)

    def authenticate(self, text: str) -> ApiKey | None:
        """The key with this text, unless it is unknown or revoked."""
        with self._store.read() as tx:
            return Keys(tx.connection).opened_by(text)
