"""What the Memories page makes of its address, and when it counts again."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as some

from memory import MemloupeError
from memory.services import Services
from memory.ui.memories import address, table
from memory.ui.session import TabState, View
from tests.conftest import START
from tests.store.records import MINA, put, record, texts
from tests.store.test_cost import without_models


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    with without_models(tmp_path_factory.mktemp("few")) as workspace:
        late = datetime(2026, 2, 1, 16, tzinfo=UTC)
        put(
            workspace.store,
            record("late", occurred_at=late),
            record("brief", expires_at=START + timedelta(1)),
        )
        yield View("own", Services(workspace), MINA, START, TabState("chat"))


def listed(view, zone=UTC, **params):
    query = address.read({name: [value] for name, value in params.items()}, zone)
    return texts(view.services.browsing.listing(query, view.scope, view.now, page_size=table.PAGE).memories)


def test_a_day_is_the_viewers_day(view):
    assert listed(view, said="2026-02-01..2026-02-01") == ["late"]
    assert listed(view, ZoneInfo("Asia/Seoul"), said="2026-02-01..2026-02-01") == []
    assert listed(view, ZoneInfo("Asia/Seoul"), said="2026-02-02..2026-02-02") == ["late"]


@pytest.mark.parametrize(
    "params",
    [{"tier": "lnog"}, {"said": "03/04/2026.."}, {"importance": "nan.."}, {"is": "big"}, {"sort": "id; --"}],
)
def test_a_filter_that_cannot_be_read_is_an_error_and_does_not_fall_away(view, params):
    with pytest.raises(MemloupeError, match=next(iter(params.values()))):
        listed(view, **params)


_ENDS = some.sampled_from(["", "0", "-1", "1e308", "9" * 30, "0001-01-01", "9999-12-31", "2026-02-01"])


@given(
    name=some.sampled_from(["q", "by", "status", "sort", "page", *address.FILTERS]),
    value=some.text(max_size=8) | _ENDS | some.builds("{}..{}".format, _ENDS, _ENDS),
    zone=some.sampled_from(["Asia/Seoul", "America/Los_Angeles"]),
)
def test_any_address_gives_a_list_or_says_what_is_wrong(view, name, value, zone):
    try:
        assert set(listed(view, ZoneInfo(zone), **{name: value})) <= {"late", "brief"}
    except MemloupeError as error:
        assert "Correct it" in str(error) or "Use one of" in str(error)  # noqa: PT017


def test_a_memory_leaves_the_list_when_it_expires_though_nothing_was_written(view):
    assert listed(view) == ["brief", "late"]
    assert listed(replace(view, now=START + timedelta(1))) == ["late"]


def test_with_no_embedder_a_search_by_meaning_goes_by_words_and_says_so(view):
    query = address.read({"q": ["late"], "by": ["meaning"]}, UTC)
    shown = view.services.browsing.listing(query, view.scope, view.now, page_size=table.PAGE)

    assert texts(shown.memories) == ["late"]
    assert shown.caveat.startswith("Searching by words")


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("The (ferry) is late", "The (ferry) is late"),
        ("Well, " * 30 + "we took the (Ferry) home", "…Well, Well, we took the (Ferry) home"),
        ("가" * 80 + "(ferry)", "…" + "가" * 25 + "(ferry)"),
    ],
)
def test_a_row_shows_what_the_search_matched(text, row):
    assert table.from_the_match(text, ["absent", "(ferry)"]) == row
