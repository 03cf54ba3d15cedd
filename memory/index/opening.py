"""Opens a workspace's store and index, in its folder or on the servers that the environment names."""

from contextlib import closing
from pathlib import Path

from memory.index.interface import Index
from memory.index.local_index import EmbeddedIndex
from memory.index.server_index import ServedIndex
from memory.store.database.deployment import LOCAL, Deployment, load_deployment
from memory.store.database.store import DATABASE_FILE, Store


def deployment_of(folder: Path) -> Deployment:
    """A sandbox stays in its folder, so that nothing meant for it can reach a server's memories."""
    deployment = load_deployment()
    if (deployment.database_url or deployment.qdrant_url) and (folder / DATABASE_FILE).exists():
        with closing(Store.in_folder(folder)) as store, store.read() as tx:
            if tx.settings.read().clock_offset is not None:
                return LOCAL
    return deployment


def open_store(folder: Path, deployment: Deployment) -> Store:
    return Store(deployment.database) if deployment.database else Store.in_folder(folder)


def open_index(store: Store, folder: Path, deployment: Deployment) -> Index:
    return ServedIndex(store, deployment) if deployment.qdrant_url else EmbeddedIndex(store, folder / "index")
