from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory import Status
from memory.core.metadata import ORDERINGS, comparisons
from memory.core.trace import Filters
from tests.conftest import START
from tests.store.records import MINA, put, record

NUMBERS = [0, 1, -3, 1.5, 100, 100.0, 2**53 + 1, 2**53]
STRINGS = ["", "1", "true", "null", "a", "B", "é", "이메일", 'it\'s \\ "so" %s']
SCALARS = [None, True, False, *NUMBERS, *STRINGS]
FIELDS = ["a", "a.b", "색 [0]"]

conditions = st.one_of(
    st.sampled_from(SCALARS),
    st.fixed_dictionaries({"ne": st.sampled_from(SCALARS)}),
    st.fixed_dictionaries({"in": st.lists(st.sampled_from(SCALARS), max_size=4)}),
    st.dictionaries(
        st.sampled_from(list(ORDERINGS)), st.sampled_from(NUMBERS + STRINGS), min_size=1, max_size=2
    ),
)


def test_sql_and_python_agree_on_every_condition(store):
    values = [*SCALARS, [1], {"c": 1}]
    shapes = [shape for v in values for shape in ({"a": v, "x": "\0"}, {"a": {"b": v}, "색 [0]": v})]
    stored = put(store, record(), *(record(metadata=shape) for shape in shapes))

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(st.dictionaries(st.sampled_from(FIELDS), conditions, min_size=1, max_size=2))
    def agree(where):
        filters = Filters(where=comparisons(where))
        expected = {m.id for m in stored if all(each.holds(m.metadata) for each in filters.where)}
        with store.read() as tx:
            memories = tx.memories(MINA, START)
            assert {memory.id for memory in memories.find([Status.LIVE], filters)} == expected
            assert set(memories.recallable_ids(filters)) == expected

    agree()
