"""Why a watched retriever does not return a record. Each cause is proven by asking it again."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from pydantic_core import to_jsonable_python

from memory.core.errors import InvalidInputError
from memory.core.text import counted, shorten
from memory.core.watching import Call, Record, Watchable
from memory.watching.asking import DEPTH, deep, look_for, search
from memory.watching.masking import masked_record, masked_text

_PROBE_LENGTH = 500
_QUOTED_LENGTH = 100
_MOST_OTHERS = 5


class WatchedStage(StrEnum):
    """In the order in which a record can be lost."""

    NEVER_STORED = "never_stored"
    NOT_FOUND = "not_found"  # No search found it, and the records could not all be listed.
    OTHER_USER = "other_user"
    FILTERED = "filtered"
    NOT_A_CANDIDATE = "not_a_candidate"
    UNDER_THRESHOLD = "under_threshold"
    CUT_BY_K = "cut_by_k"
    RETURNED = "returned"


@dataclass(frozen=True, slots=True)
class WatchedFix:
    description: str
    arguments: Mapping[str, Any]  # All of them but the query, as the retriever takes them.
    rank: int  # At which the record came back when they were tried.

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchedWhyNot:
    stage: WatchedStage  # The first that lost it.
    explanation: str  # Of every cause.
    fix: WatchedFix | None = None
    record: Record | None = None
    others: tuple[Record, ...] = ()  # Others with the same words, or else the nearest to them.
    stages: tuple[WatchedStage, ...] = ()  # All that lose it.


_Cause = tuple[WatchedStage, str]


def why_not(retriever: Watchable, call: Call, *, words: str | None, record_id: str | None) -> WatchedWhyNot:
    if (words is None) == (record_id is None) or not str(words or record_id or "").strip():
        raise InvalidInputError(
            "Name the record that you expected: give either some of its words, or its id."
        )
    looked = look_for(retriever, call, words=words, record_id=record_id)
    if not looked.matches:
        return _absent(retriever, call, words, record_id, looked.listed)
    record, *others = looked.matches
    causes, fix = _Diagnosis(retriever, call, record).run()
    return WatchedWhyNot(
        stage=causes[0][0],
        stages=tuple(stage for stage, _ in causes),
        explanation=masked_text(" ".join(text for _, text in causes)),
        fix=fix,
        record=masked_record(record),
        others=tuple(map(masked_record, others[:_MOST_OTHERS])),
    )


def spelled(arguments: Mapping[str, Any]) -> str:
    """As they would be typed in a call."""
    return ", ".join(f"{name}={_shown(value)}" for name, value in arguments.items())


def _shown(value: object) -> str:
    is_plain = isinstance(value, tuple | str | int | float | None)
    return repr(value if is_plain else to_jsonable_python(value, exclude_none=True, fallback=repr))


def _absent(
    retriever: Watchable, call: Call, words: str | None, record_id: str | None, listed: int | None
) -> WatchedWhyNot:
    sought = f"the words “{shorten(words, _QUOTED_LENGTH)}”" if words else f"the id {record_id!r}"
    if listed is None:
        stage = WatchedStage.NOT_FOUND
        said = (
            f"No search of {retriever.name} found a record with {sought}. It may never have been stored, "
            "but that is not proven, since its records could not all be listed."
        )
    else:
        stage = WatchedStage.NEVER_STORED
        said = (
            f"{retriever.name} holds {counted(listed, 'record')} for all its users, and none has {sought}. "
            "Unless it is there in other words, it was never stored or has been deleted. No search can "
            "return it, so look at the code that adds it."
        )
    nearest = search(retriever, replace(call, query=words))[:_MOST_OTHERS] if words else ()
    return WatchedWhyNot(
        stage=stage, stages=(stage,), explanation=masked_text(said), others=tuple(map(masked_record, nearest))
    )


class _Diagnosis:
    """Each step mends `_call` a little more, and yields what it had to mend."""

    def __init__(self, retriever: Watchable, call: Call, record: Record) -> None:
        self._retriever = retriever
        self._asked = self._call = call
        self._record = record

    def run(self) -> tuple[list[_Cause], WatchedFix | None]:
        if found := self._place(self._asked):
            return [(WatchedStage.RETURNED, f"{self._retriever.name} returns it, at rank {found[0]}.")], None
        causes = sorted(self._filters(), key=lambda cause: cause[0] is not WatchedStage.OTHER_USER)
        causes += self._limits()
        if not (causes and (proof := self._place(self._call))):
            return causes or [(WatchedStage.NOT_A_CANDIDATE, self._unsteady)], None
        before, after = map(self._retriever.arguments, (self._asked, self._call))
        changed = {name: value for name, value in after.items() if before.get(name) != value}
        changed |= dict.fromkeys(before.keys() - after.keys())
        description = f"Search with {spelled(changed)}. It then comes back at rank {proof[0]}."
        return causes, WatchedFix(masked_text(description), after, proof[0])

    @property
    def _unsteady(self) -> str:
        return f"{self._retriever.name} returns it for these arguments at some times, and not at others."

    def _filters(self) -> Iterator[_Cause]:
        """Start from no restriction, and put each back unless it loses the record."""
        retriever, asked = self._retriever, self._asked
        # A record's own text finds it if anything does, so only a restriction can be what loses it.
        probe = replace(deep(retriever, asked), query=self._record.text[:_PROBE_LENGTH])
        if self._place(deep(retriever, asked)) or self._place(probe):
            return
        lifted = retriever.hiding_nothing
        probe = replace(
            probe, filters=retriever.reaching(self._record, asked), options={**asked.options, **lifted}
        )
        if not self._place(probe):
            return
        for name, value in asked.filters.items():
            trial = replace(probe, filters={**probe.filters, name: value})
            if trial == probe or self._place(trial):
                probe = trial
            else:
                yield self._blame(name, value)
        for name, value in lifted.items():
            others = {key: other for key, other in probe.options.items() if key != name}
            as_asked = {name: asked.options[name]} if name in asked.options else {}
            if self._place(trial := replace(probe, options=others | as_asked)):
                probe = trial
            else:
                yield WatchedStage.FILTERED, f"It is hidden unless the search has {spelled({name: value})}."
        self._call = replace(asked, filters=probe.filters, options=probe.options)

    def _blame(self, name: str, value: object) -> _Cause:
        fields = self._record.fields
        owner, asker = map(self._retriever.user_in, (fields, self._asked.filters))
        if name == self._retriever.user_field and owner and owner != asker:
            return WatchedStage.OTHER_USER, (
                f"It is stored for another user, {owner!r}, and the search has {spelled({name: value})}. "
                "Either the search names the wrong user, or the record was added for the wrong one."
            )
        its = f": the record has {spelled({name: fields[name]})}" if name in fields else ""
        return WatchedStage.FILTERED, f"The filter {spelled({name: value})} leaves it out{its}."

    def _limits(self) -> Iterator[_Cause]:
        retriever, call = self._retriever, self._call
        if self._place(call):
            return
        widest = deep(retriever, call)
        if not (anywhere := self._place(widest)):
            among = f"among its first {widest.k or DEPTH} results" if widest.k else "at all"
            yield (
                WatchedStage.NOT_A_CANDIDATE,
                (
                    f"It is stored, but {retriever.name} does not return it {among} for this query, "
                    "even with no threshold. Its search does not relate the two, so reword one of them."
                ),
            )
            return
        if not (found := self._place(replace(widest, threshold=call.threshold))):
            found, score = anywhere, anywhere[1].score
            scored = "" if score is None else f", since it scores {score:.2f}"
            limit = spelled({retriever.threshold_argument: call.threshold})
            yield WatchedStage.UNDER_THRESHOLD, f"{limit} leaves it out{scored}."
            just_under = replace(widest, threshold=math.floor((score or 0) * 100) / 100)
            call = replace(call, threshold=(just_under if self._place(just_under) else widest).threshold)
        if call.k is not None and not self._place(call):
            limit = spelled({retriever.k_argument: call.k})
            yield WatchedStage.CUT_BY_K, f"It is at rank {found[0]}, and {limit} cuts it off."
            # A retriever that reranks may order a short list differently from a long one.
            call = replace(call, k=found[0] if self._place(replace(call, k=found[0])) else widest.k)
        self._call = call

    def _place(self, call: Call) -> tuple[int, Record] | None:
        ranked = enumerate(search(self._retriever, call), start=1)
        return next(((rank, found) for rank, found in ranked if found.id == self._record.id), None)
