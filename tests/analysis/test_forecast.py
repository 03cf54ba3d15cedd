from datetime import timedelta

from memory.analysis.forecast import forecast, mass_expiry


def test_the_forecast_is_what_looking_ahead_finds(engine, workspace, scope, clock):
    for number, tier in enumerate(["short", "short", "work", "long"]):
        engine.remember(f"Shelf {number} holds the spare fuses", scope=scope, tier=tier)
    engine.remember("The main fuse is behind the door", scope=scope, pinned=True)

    with workspace.store.read() as tx:
        ahead = forecast(tx, scope, clock.now(), clock.now() + timedelta(days=100))

    assert all(tiers == engine.stats(scope=scope, at=at).tiers for at, tiers in ahead.items())
    assert {sum(size.count for size in tiers.values()) for tiers in ahead.values()} == {5, 3, 2, 1}


def test_a_week_before_many_long_memories_expire_together_there_is_a_warning(engine, workspace, scope, clock):
    for number in range(20):
        engine.remember(f"Locker {number} belongs to the choir", scope=scope, tier="long")

    def warning_after(days):
        with workspace.store.read() as tx:
            return mass_expiry(tx, scope, clock.now() + timedelta(days=days))

    assert [warning_after(days) for days in (82, 84, 91)] == [None, (20, timedelta(days=7)), None]
