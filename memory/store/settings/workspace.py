"""The workspace's own settings (models, policy, clock offset) and the list of its users."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select, union, update

from memory.core.policy import Policy
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.store.database.schema import journal, memories, turns, vectors, watched, workspace

_WORKSPACE = select(workspace)


@dataclass(frozen=True, slots=True)
class Recorded:
    store_id: str
    preset: str | None
    embedder: str | None
    policy: Policy
    clock_offset: timedelta | None
    erasures: int
    vacuumed_after: int | None

    @property
    def needs_vacuum(self) -> bool:
        return self.vacuumed_after != self.erasures


class Settings:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def read(self) -> Recorded:
        row = self._connection.execute(_WORKSPACE).one()
        policy = Policy.model_validate(row.policy)
        return Recorded(
            row.store_id, row.preset, row.embedder, policy, row.clock_offset, row.erasures, row.vacuumed_after
        )

    def set_models(self, preset: str, embedder: str) -> None:
        """Record the embedder. Another one's vectors are dropped, so that two are never mixed."""
        if embedder != self.read().embedder:
            self._connection.execute(update(vectors).values(vector=None, key_vectors=None))
            self._connection.execute(update(workspace).values(index_epoch=workspace.c.index_epoch + 1))
        self._connection.execute(update(workspace).values(preset=preset, embedder=embedder))

    def set_policy(self, policy: Policy) -> None:
        changed = policy.model_dump(mode="json", exclude_defaults=True)
        self._connection.execute(update(workspace).values(policy=changed))

    def set_clock_offset(self, offset: timedelta) -> None:
        self._connection.execute(update(workspace).values(clock_offset=offset))

    def set_vacuumed(self, *, after: int) -> None:
        self._connection.execute(update(workspace).values(vacuumed_after=after))

    def become_sandbox(self, clock_offset: timedelta) -> None:
        """Turn a copy into a sandbox. Its new id keeps the original's plans and indexes from being used."""
        self._connection.execute(update(workspace).values(store_id=new_id(), clock_offset=clock_offset))

    def scopes(self) -> list[Scope]:
        """Every tenant, user, agent and task that has a memory, a conversation or a watched search."""
        used = union(
            *(
                select(t.c.tenant, t.c.user, t.c.agent, t.c.task).distinct()
                for t in (memories, turns, watched)
            )
        )
        rows = sorted(self._connection.execute(used), key=lambda row: [name or "" for name in row])
        return [Scope(**row._asdict()) for row in rows]

    def owners(self) -> list[Scope]:
        """Every user, each across all their tasks."""
        return list(dict.fromkeys(scope.owner for scope in self.scopes()))

    def last_asked(self) -> list[str | None]:
        """The ids of the latest turn and the latest watched search."""
        latest = (select(log.c.id).order_by(log.c.number.desc()).limit(1) for log in (turns, watched))
        return [self._connection.scalar(query) for query in latest]

    def last_activity(self) -> datetime | None:
        """When anyone last wrote or chatted."""
        times = (self._connection.scalar(select(func.max(table.c.at))) for table in (journal, turns))
        return max(filter(None, times), default=None)
