import json
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Kind, MemloupeError, Scope
from memory.analysis.quality.check_file import MOST_BYTES, checks_as_json, read_checks
from memory.core.check import Check, Expected
from memory.core.trace import Filters

words = st.text('ab 한글"\\<{\n', min_size=1).map(str.strip).filter(bool)
names = st.none() | st.sampled_from(["launch", "출시"])
expected = st.lists(st.builds(Expected, words, names, names), min_size=1, max_size=3).map(tuple)
filters = st.builds(
    Filters,
    kinds=st.lists(st.sampled_from(Kind), max_size=2).map(tuple),
    factualities=st.sampled_from([(), Filters().factualities]),
    tags=st.sampled_from([(), ("billing",)]),
    max_age=st.none() | st.timedeltas(timedelta(seconds=1), timedelta(days=900)),
    all_tasks=st.booleans(),
)
asked = {"question": words, "scope": st.builds(Scope, task=names, agent=names), "filters": filters}
answers = st.none() | st.builds(Expected, words, names, names)
checks = st.builds(Check, **asked, answer=answers, must=expected) | st.builds(
    Check, **asked, must_not=expected, must_decline=st.booleans()
)


def file_of(*entries):
    return json.dumps({"memloupe_checks": 1, "checks": entries}).encode()


@given(st.lists(checks, min_size=1, max_size=3))
def test_what_is_exported_is_read_back_unchanged(checks):
    assert read_checks(checks_as_json(checks).encode(), "checks.json", Scope()) == checks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_written_by_hand_names_memories_by_their_words(encoding):
    text = '{"memloupe_checks": 1,\r\n "checks": [{"question": "어디 살아?", "must_retrieve": ["부산"]}]}\r\n'
    scope = Scope(user="mina", task="move")

    read = read_checks(text.encode(encoding), "checks.json", scope)

    assert read == [Check(question="어디 살아?", scope=scope, must=(Expected("부산"),))]


def test_a_key_in_a_file_is_masked():
    key = "sk-proj-" + "a1B2" * 12

    read = read_checks(
        file_of({"question": f"Is it {key}?", "must_not_retrieve": [key]}), "checks.json", Scope()
    )

    assert key not in repr(read)


GOOD = {"question": "Why?", "must_decline": True}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is not JSON"),
        (file_of(GOOD)[:-5], "is not JSON.*line 1"),
        (b"\xff\xfe\xfd", "is not JSON"),
        (b"[" * 200_000, "is not JSON"),
        (b"[]", "not a file of checks"),
        (b'{"memloupe_checks": 2}', "Upgrade Memloupe"),
        (file_of(), "has no checks"),
        (file_of(*[GOOD] * 501), "501 checks"),
        (b" " * (MOST_BYTES + 1), "over 10 MB"),
        (file_of(GOOD, "Why?"), "check 2: It must be an object"),
        (file_of(GOOD, {"question": "Why?"}), "check 2: This check could never fail"),
        (file_of(GOOD | {"must_retreive": ["x"]}), "check 1, must_retreive"),
        (file_of(GOOD | {"filters": {"kind": ["fact"]}}), "check 1, filters, kind"),
        (file_of(GOOD | {"filters": {"kinds": ["rumour"]}}), "check 1.*fact"),
        (file_of(GOOD | {"filters": {"max_age": -5}}), "check 1: The maximum age"),
        (file_of(GOOD | {"must_not_retrieve": [" "]}), "would match anything"),
        (file_of({"question": "Why?", "must_be_the_answer": ""}), "would match anything"),
        (file_of(GOOD | {"must_be_the_answer": "x"}), "both need evidence and decline"),
        (file_of(GOOD | {"question": "\x00"}), "question is empty"),
        (file_of(GOOD | {"task": "a\nb"}), "control character"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(MemloupeError, match=rf"^checks\.json.*{cause}"):
        read_checks(data, "checks.json", Scope())


def test_the_example_in_the_docs_is_a_file_of_checks():
    page = (Path(__file__).parents[3] / "docs" / "quality.md").read_text()
    example = page.partition("```json")[2].partition("```")[0]

    assert len(read_checks(example.encode(), "quality.md", Scope())) == 3
