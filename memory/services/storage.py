"""Where the workspace is kept, and whether its database and index are sound."""

from memory import health
from memory.health import Finding, Storage
from memory.services.base import Service


class StorageService(Service):
    def describe(self) -> Storage:
        return health.storage(self._workspace)

    def pulse(self) -> list[Finding]:
        """A check that is cheap enough for a load balancer."""
        return health.pulse(self._workspace)

    def examine(self, *, repair: bool = False, rebuild: bool = False) -> list[Finding]:
        """Read all of both. `repair` rebuilds an index that differs from the store, and `rebuild` any."""
        return health.examine_storage(self._workspace, repair=repair, rebuild=rebuild)

    def rebuild_index(self) -> None:
        health.rebuild_index(self._workspace)
