"""What why-not must never do: reveal another user's memory, accept nonsense, or change anything."""

from datetime import timedelta

import pytest

from memory import MemloupeError, Scope

QUERY = "When does the ferry to Jeju leave?"
FERRY = "The ferry to Jeju leaves at 9:40 from pier 2."
NIGHT = "The night ferry to Jeju leaves at 23:00."


@pytest.mark.parametrize("other", [Scope(tenant="acme", user="omar"), Scope(tenant="zenith", user="mina")])
def test_what_is_another_users_looks_like_what_does_not_exist(engine, keep, scope, why_not, other):
    theirs = keep(FERRY, scope=other)
    engine.remember("The vault code is 4471.", scope=other, source_type="web")
    refused = engine.why_not(QUERY, words="vault", scope=other).memory_id

    def error(*arguments, **options):
        with pytest.raises(MemloupeError) as raised:
            why_not(*arguments, **options)
        return str(raised.value)

    for memory_id in (theirs, refused):
        assert error(QUERY, memory_id).replace(memory_id, "none") == error(QUERY, "none")
    for words in ("ferry", "vault"):
        assert error(QUERY, words=words).replace(words, "zebra") == error(QUERY, words="zebra")
    assert "No trace" in error(engine.recall(QUERY, scope=other), keep(NIGHT))


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((QUERY,), {}),
        ((QUERY, "an id"), {"words": "and words"}),
        ((QUERY, 7), {}),
        ((QUERY, "refused-" + "9" * 30), {}),
        ((QUERY,), {"words": " "}),
        ((QUERY,), {"words": "%"}),
        (("",), {"words": "ferry"}),
        ((QUERY,), {"words": "ferry", "k": 0}),
    ],
)
def test_bad_arguments_are_refused_in_words(engine, keep, scope, why_not, arguments, options):
    keep(FERRY)
    engine.remember("thanks", scope=scope)

    with pytest.raises(MemloupeError):
        why_not(*arguments, **options)


def test_asking_changes_nothing_and_leaves_no_trace(workspace, keep, clock, why_not):
    ferry = keep(FERRY, ttl=timedelta(days=1))
    keep(NIGHT)
    clock.advance(timedelta(days=2))

    def everything():
        with workspace.store.read() as tx:
            return list(tx.connection.connection.iterdump())

    before = everything()
    assert why_not(QUERY, ferry).fix
    assert everything() == before
