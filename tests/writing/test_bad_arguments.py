"""Each mistake gets a MemloupeError that names it, and writes nothing."""

from datetime import datetime, timedelta

import pytest

from memory import Engine, MemloupeError, Scope
from memory.workspace import Workspace
from tests.store.records import DAY, contents

SHARED = [
    ({"text": 7}, "must be a string"),
    ({"text": "x" * 100_001}, "too long"),
    ({"tier": "forever"}, "short, work, long"),
    ({"ttl": -DAY}, "negative"),
    ({"ttl": timedelta(0)}, "zero"),
    ({"ttl": timedelta.max}, "100 years"),
    ({"ttl": 3600}, "timedelta"),
    ({"pinned": "no"}, "pinned"),
    ({"importance": 1.5}, "importance"),
    ({"importance": float("nan")}, "importance"),
    ({"tags": 5}, "tags"),
    ({"tags": ["x" * 201]}, "tag is too long"),
    ({"tags": [str(n) for n in range(51)]}, "51 tags"),
]
MISTAKES = {
    "remember": [
        *SHARED,
        ({"text": None}, "must be a string"),
        ({"kind": "rumour"}, "rumour"),
        ({"kind": "summary"}, "summarize job"),
        ({"factuality": "true"}, "observed"),
        ({"sensitivity": 3}, "low, medium, high"),
        ({"source_type": "fax"}, "fax"),
        ({"confidence": "high"}, "confidence"),
        ({"occurred_at": "yesterday"}, "occurred_at"),
        ({"occurred_at": datetime.max}, "occurred_at"),  # noqa: DTZ901
        ({"key": "k" * 201}, "key"),
        ({"uri": b"https://a.test"}, "uri"),
        ({"supersedes": "nothing"}, "No memory"),
    ],
    "update": [
        *SHARED,
        ({"text": " "}, "empty"),
        ({"text": "A line of words.\n" * 500}, "too long for one memory"),
        ({"memory_id": None}, "No memory"),
        ({"kind": "summary"}, "summarize job"),
        ({"confidence": "high"}, "confidence"),
        ({"done": "yes"}, "done must be a bool"),
    ],
    "forget": [({"memory_id": None}, "No memory")],
    "get": [({"memory_id": "\ud800"}, "No memory"), ({"at": "now"}, "at is 'now'")],
    "find": [
        ({"statuses": "dead"}, "dead"),
        ({"kinds": None}, "kinds"),
        ({"limit": -1}, "limit"),
        ({"offset": "2"}, "offset"),
    ],
    "stats": [({"at": 0}, "at is 0")],
    "recall": [
        ({"query": " "}, "empty"),
        ({"k": 0}, "k cannot be 0"),
        ({"max_age": -DAY}, "maximum age"),
        ({"at": DAY}, "at is"),
    ],
    "ask": [({"message": None}, "must be a string"), ({"constraints": 3}, "constraints")],
    "import_file": [({}, "does not exist"), ({"path": None}, "path")],
    "plan": [({"job": "tidy"}, "Use one of: gc"), ({"job": ["gc"]}, "no job")],
    "apply": [({}, "must be a Plan")],
    "undo": [({}, "No receipt"), ({"receipt_id": "\ud800"}, "No receipt"), ({"receipt_id": None}, "no id")],
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Workspace.open(tmp_path_factory.mktemp("data"), preset="light") as workspace:
        yield workspace, Engine(workspace).remember("Room 4 is free.").memory_id


@pytest.mark.parametrize(
    ("method", "mistake", "cause"),
    [
        (method, mistake, cause)
        for method, mistakes in MISTAKES.items()
        for mistake, cause in [*mistakes, ({"scope": "mina"}, "scope must be a Scope")]
    ],
)
def test_a_bad_argument(shared, method, mistake, cause):
    workspace, memory_id = shared
    required = {
        "remember": {"text": "Room 5 is free."},
        "update": {"memory_id": memory_id},
        "forget": {"memory_id": memory_id},
        "get": {"memory_id": memory_id},
        "recall": {"query": "room"},
        "ask": {"message": "Room 5 is free."},
        "import_file": {"path": workspace.folder / "missing.md"},
        "plan": {"job": "gc"},
        "apply": {"plan": "gc"},
        "undo": {"receipt_id": "nothing"},
    }
    before = contents(workspace.store)

    with pytest.raises(MemloupeError, match=cause):
        getattr(Engine(workspace), method)(**required.get(method, {}) | mistake)

    assert contents(workspace.store) == before


@pytest.mark.parametrize("names", [{"user": ""}, {"tenant": None}, {"task": "a\0b"}, {"agent": "x" * 201}])
def test_a_bad_scope(names):
    with pytest.raises(MemloupeError, match=next(iter(names))):
        Scope(**names)


def test_a_bad_way_to_open_leaves_no_folder(folder):
    with pytest.raises(MemloupeError, match="local, light, openai"):
        Engine.open(folder, models="lite")
    with pytest.raises(MemloupeError, match="cannot be a data folder"):
        Engine.open(folder / "a\0b")

    assert not folder.exists()
