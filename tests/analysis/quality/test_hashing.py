from memory.store.logs.trace_search import LogSearch, TraceLog


def test_a_hashed_query_is_nowhere_in_the_store_and_is_still_found(
    engine, workspace, scope, set_policy, folder
):
    engine.remember("My dog is called Bori.", scope=scope)
    set_policy(hash_queries=True)
    query = "What is my dog called, in Zanzibar?"

    trace = engine.recall(query, scope=scope)

    assert (trace.query, trace.hashed) == (query, False)
    with workspace.store.read_logs() as tx:
        assert not [file for file in folder.glob("*.db*") if b"zanzibar" in file.read_bytes().lower()]
        (logged,) = TraceLog(tx.connection, scope).page(LogSearch(query.upper()), limit=5, offset=0)
        stored = tx.traces(scope).by_id([logged.id])[trace.id]
    assert (stored.hashed, stored.evidence) == (True, trace.evidence)
