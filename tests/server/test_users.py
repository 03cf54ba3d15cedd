from datetime import timedelta

import pytest

from memory import Scope
from memory.integrations.function import watch
from memory.services import Services

ANA, BO = (Scope(tenant="shop", user=name) for name in ("ana", "bo"))


@pytest.fixture
def services(workspace, engine):
    services = Services(workspace)
    engine.remember("I live in Porto.", scope=ANA)
    engine.ask("Where do I live?", scope=ANA)
    engine.remember("I live in Ghent.", scope=BO)
    services.chat.rate(engine.ask("Where do I live?", scope=BO).id, BO, helpful=False)
    engine.ask("What is my blood type?", scope=BO)
    engine.recall("Which bank do I use?", scope=BO)
    watch(lambda query, user_id: [], engine, name="faq", tenant="shop")("Any refund?", "cy")
    engine.ask("What is my blood type?", scope=Scope(tenant="bank", user="ana"))
    return services


def test_users_are_ranked_by_what_went_wrong(http, services, clock):
    def ranked(**named):
        items = http.get("/api/v1/users", params={"tenant": "shop", **named}).json()["items"]
        return [
            tuple(u[name] for name in ("user", "memories", "questions", "declined", "thumbs_down"))
            for u in items
        ]

    assert ranked() == [("bo", 1, 3, 2, 1), ("cy", 0, 1, 1, 0), ("ana", 1, 1, 0, 0)]
    assert ranked(limit=1, offset=1) == ranked(user="cy") == [("cy", 0, 1, 1, 0)]
    clock.advance(timedelta(days=2))
    assert ranked(days=1) == [("ana", 1, 0, 0, 0), ("bo", 1, 0, 0, 0)]


def test_each_bad_turn_leads_to_its_trace(services, clock):
    bad = services.users.bad_turns(ANA, clock.now(), all_users=True, limit=10)

    assert {(turn.user, turn.text, turn.declined, turn.thumbs_down) for turn in bad} == {
        ("bo", "Where do I live?", False, True),
        ("bo", "What is my blood type?", True, False),
        ("bo", "Which bank do I use?", True, False),
        ("cy", "Any refund?", True, False),
    }
    assert all(turn.turn_id or turn.trace_id for turn in bad)
    assert services.users.bad_turns(ANA, clock.now(), all_users=False, limit=10) == []


def test_a_key_sees_only_its_own_tenant_user_and_agent(http, services, new_key):
    def users(route, key, **named):
        return {
            item["user"] for item in http.get(f"/api/v1/{route}", headers=key, params=named).json()["items"]
        }

    hers = new_key("shop", user="ana")
    for route in ("users", "traces"):
        assert users(route, new_key("shop")) == {"ana", "bo", "cy"}
        assert users(route, hers) == {"ana"}
        assert users(route, new_key("shop", agent="planner")) == set()
        for named in ({"user": "bo"}, {"tenant": "bank"}):
            assert http.get(f"/api/v1/{route}", headers=hers, params=named).status_code == 403
    assert users("traces", new_key("shop"), words="refund") == {"cy"}


def test_pages_of_traces_have_each_once(http, services):
    def page(**named):
        return http.get("/api/v1/traces", params={"tenant": "shop", **named}).json()

    whole = page()

    assert whole["total"] == 5
    assert [item for offset in (0, 2, 4) for item in page(limit=2, offset=offset)["items"]] == whole["items"]
