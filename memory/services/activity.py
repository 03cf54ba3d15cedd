"""The live feed of recalls, writes and refusals."""

from dataclasses import dataclass
from datetime import timedelta

from memory.core.scope import Scope
from memory.services.base import Service
from memory.store.logs.activity import Act, Activity, Event, Tally

_PAGE = 25
_BUSY = 10_000  # With more events in a day, they are counted only once a minute.
_WINDOW = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Feed:
    events: list[Event]
    has_older: bool
    tallies: list[Tally]  # Of the last 24 hours.
    others: list[Scope]  # The other users who were active in them.
    day: tuple[object, ...]  # What the tallies depend on, to the minute.
    listing: tuple[object, ...]  # What else the events depend on.


class ActivityService(Service):
    def feed(
        self,
        acts: tuple[Act, ...],
        scope: Scope,
        *,
        page: int,
        all_users: bool = False,
        last: Feed | None = None,
    ) -> Feed:
        """A page of events, counting from 0. Whatever is still true of the `last` feed is not read again."""
        since = self._moment().replace(second=0, microsecond=0) - _WINDOW
        with self._store.read_logs() as tx:
            activity = Activity(tx.connection, scope, all_users=all_users)
            day, listing = (scope, all_users, since), (acts, page, activity.mark())
            if last and (last.day, last.listing) == (day, listing):
                return last
            if last and last.day == day and sum(tally.count for tally in last.tallies) > _BUSY:
                tallies = last.tallies
            else:
                tallies = activity.tallies(since)
            events = activity.events(acts, limit=_PAGE + 1, offset=page * _PAGE)
            return Feed(events[:_PAGE], len(events) > _PAGE, tallies, activity.others(since), day, listing)
