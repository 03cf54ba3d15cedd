"""Finds the chunks that one written text, or one imported message, was cut into."""

from collections.abc import Sequence

from memory.core.record import MemoryRecord, Status
from memory.store.database.schema import memories
from memory.store.memories.queries import MemoryQueries


class Chunks(MemoryQueries):
    def of_the_same_text(self, memory: MemoryRecord) -> list[MemoryRecord]:
        """The memory and the other chunks of its text.

        A chunk of an imported document is a record of its own, so it is returned alone.
        """
        if memory.source.chunk is None:
            return [memory]
        together = self._few(
            memories.c.stored_at == memory.stored_at,
            memories.c.source_chunks == memory.source.chunks,
            memories.c.source_record == memory.source.record,
        )
        alike = [other for other in together if _origin(other) == _origin(memory)]
        if len({other.source.chunk for other in alike}) == len(alike):
            return alike
        # Several texts were stored at the same instant, which happens when the clock stands still.
        replaced = memory.status is Status.SUPERSEDED
        return _run_with(
            memory, [other for other in alike if (other.status is Status.SUPERSEDED) == replaced]
        )


def _origin(memory: MemoryRecord) -> tuple[object, ...]:
    # The task is left out, because a chunk that states a preference is stored without one.
    return memory.scope.agent, memory.key, memory.factuality, memory.source.speaker, memory.source.uri


def _run_with(memory: MemoryRecord, chunks: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    """The chunks of this memory's text. In order of id, a new text starts where chunk numbers restart."""
    runs: list[list[MemoryRecord]] = []
    for chunk in sorted(chunks, key=lambda chunk: chunk.id):
        if not runs or (chunk.source.chunk or 0) <= (runs[-1][-1].source.chunk or 0):
            runs.append([])
        runs[-1].append(chunk)
    return next(run for run in runs if any(chunk.id == memory.id for chunk in run))
