"""The Memories page over 25,000 memories: all are reachable, and a rerun reads next to none of them."""

import csv
import io
import json
from datetime import UTC, timedelta

import pytest

from memory.core.record import Source
from memory.exporting.exporter import ExportFormat
from memory.services import Services
from memory.ui.memories import address, header
from memory.ui.session import TabState, View
from tests.conftest import START
from tests.store.records import MINA, put, record
from tests.store.test_cost import watching, without_models

SIZE = 25_000
SPEAKERS = ("Ann", "Bo", "Cy", "Di", "Ed")


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    with without_models(tmp_path_factory.mktemp("large")) as workspace:
        # Hundreds share each time, as the messages of an import do.
        crates = (
            record(
                f"Crate {n}.", occurred_at=START - timedelta(n % 97), source=Source(speaker=SPEAKERS[n % 5])
            )
            for n in range(SIZE)
        )
        put(workspace.store, *crates)
        yield View("own", Services(workspace), MINA, START, TabState("chat"))


def at(view, page_size=100, **params):
    query = address.read({name: [str(value)] for name, value in params.items()}, UTC)
    return view.services.browsing.listing(query, view.scope, view.now, page_size=page_size)


def test_every_memory_is_listed_filtered_and_exported_and_a_rerun_stays_cheap(view):
    crates = [f"Crate {n}." for n in range(SIZE)]
    pages = (at(view, page_size=1000, page=page) for page in range(1, 26))
    assert sorted(memory.text for page in pages for memory in page.memories) == sorted(crates)

    some = at(view, q="crate -9", speaker="Ann", sort="text", page=10**6)
    wanted = sorted(text for text in crates[::5] if "9" not in text)
    assert (some.matched.memories, some.memories[-1].text) == (len(wanted), wanted[-1])
    with watching() as (_, tens_of_steps):
        assert at(view, q="crate -9", speaker="Ann", sort="text", page=10**6) == some
    assert 0 < 10 * len(tens_of_steps) < SIZE / 2

    sheet = header.exported(view, some, ExportFormat.CSV).decode("utf-8-sig")
    assert sorted(row["text"] for row in csv.DictReader(io.StringIO(sheet))) == wanted
    first, *lines = header.exported(view, at(view), ExportFormat.JSONL).splitlines()
    assert json.loads(first)["count"] == len(set(lines)) == SIZE
