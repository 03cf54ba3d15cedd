import json

import pytest

from tests.importing.samples import MAY_DAY, counts, drafts, read, texts, zipped

AT = "2024-05-01T17:30:00.000Z"
TOLD, ANSWERED = "I keep bees.", "How many hives?"


def lines(*records):
    return "\n".join(map(json.dumps, records))


def parts(*words, kind="text"):
    return [{"type": kind, "text": text} for text in words]


def webui(id_, parent, role, content):
    return {id_: {"parentId": parent, "role": role, "content": content, "timestamp": MAY_DAY}}


WEBUI_CHAT = {
    "title": "Bees",
    "history": {
        "currentId": "b",
        "messages": webui("b", "a", "assistant", f'<details type="reasoning">\n> Hm.\n</details>\n{ANSWERED}')
        | webui("a", None, "user", TOLD)
        | webui("c", "a", "assistant", "A retry."),
    },
    "messages": [],
}


def claude(role, content, **fields):
    message = {"role": role, "content": content}
    return {
        "type": role,
        "sessionId": "s",
        "cwd": "/home/ada/hive",
        "timestamp": AT,
        "message": message,
    } | fields


CLAUDE_CODE = lines(
    {"type": "summary", "summary": "Bees", "leafUuid": "u"},
    claude("user", "Caveat: local commands follow.", isMeta=True),
    claude("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
    claude("user", parts("<ide_opened_file>hive.py</ide_opened_file>", TOLD)),
    claude("assistant", [{"type": "thinking", "thinking": "Hm."}, {"type": "tool_use", "input": {}}]),
    claude("user", [{"type": "tool_result", "content": "3 files"}]),
    claude("user", "Search the folder.", isSidechain=True),
    claude("user", parts("[Request interrupted by user]")),
    claude("user", "The story so far.", isCompactSummary=True),
    claude("user", "Review this.", origin={"kind": "peer"}),
    claude("assistant", parts(ANSWERED)),
)


def codex(*events, source="cli"):
    session = {"id": "s", "cwd": "C:\\work\\hive", "source": source}
    context = {
        "type": "message",
        "role": "user",
        "content": parts("<environment_context>", kind="input_text"),
    }
    entries = [("session_meta", session), ("response_item", context), *(("event_msg", e) for e in events)]
    return lines(*({"timestamp": AT, "type": kind, "payload": payload} for kind, payload in entries))


CODEX = codex(
    {"type": "user_message", "message": f"# Open tabs:\nhive.py\n\n## My request for Codex:\n{TOLD}"},
    {"type": "agent_reasoning", "text": "Hm."},
    {"type": "agent_message", "message": ANSWERED},
)
CODEX_IN_ITEMS = codex(
    {"type": "item_completed", "item": {"type": "UserMessage", "content": parts(TOLD)}},
    {"type": "item_completed", "item": {"type": "AgentMessage", "content": parts(ANSWERED, kind="Text")}},
)


def activity(title, answer=None, time=AT):
    entry = {"header": "Gemini Apps", "title": title, "time": time}
    return entry | ({"safeHtmlItem": [{"html": answer}]} if answer else {})


GEMINI = [
    activity("Used an Assistant feature"),
    activity(f"Prompted {TOLD}", "<p>How <b>many</b> hives?</p>"),
]
TAKEOUT = {
    "Takeout/내 활동/Gemini 앱/내활동.json": [activity(f"{TOLD} 항목을 검색함", f"<p>{ANSWERED}</p>")],
    "Takeout/내 활동/Gemini 앱/upload-4f2a.json": "{",
    "Takeout/archive_browser.html": "<p>Your account</p>",
}


def letta(role, text, **calls):
    called = [{"function": {"name": name, "arguments": json.dumps(given)}} for name, given in calls.items()]
    return {"role": role, "content": parts(text), "created_at": AT, "tool_calls": called or None}


BLOCKS = [{"label": "human", "value": "Name: Ada"}, {"label": "notes", "value": ""}]
LETTA_FIRST = {
    "name": "Sam",
    "core_memory": BLOCKS,
    "messages": [
        letta("user", json.dumps({"type": "login", "time": "noon"})),
        letta("user", json.dumps({"type": "user_message", "message": TOLD, "time": "noon"})),
        letta("assistant", "Worth saving.", core_memory_append={"content": "Bees"}),
        letta("assistant", "I should ask.", send_message={"message": ANSWERED}),
    ],
}
LETTA = {
    "agents": [
        {"messages": [letta("system", "Be kind."), letta("user", TOLD), letta("assistant", ANSWERED)]}
    ],
    "blocks": BLOCKS,
}
CHATS = [
    ([{"id": "c1", "title": "Bees", "chat": WEBUI_CHAT}], "a.json", "open_webui", 1),
    ([WEBUI_CHAT], "a.json", "open_webui", 1),
    (CLAUDE_CODE, "a.jsonl", "claude_code", 9),
    (CODEX, "a.jsonl", "codex", 3),
    (CODEX_IN_ITEMS, "a.jsonl", "codex", 2),
    (GEMINI, "a.json", "gemini", 1),
    (zipped(TAKEOUT), "a.zip", "gemini", 0),
    (LETTA_FIRST, "a.af", "letta", 2),
    (LETTA, "a.af", "letta", 1),
]


@pytest.mark.parametrize(("content", "name", "form", "skipped"), CHATS, ids=[chat[2] for chat in CHATS])
def test_only_what_the_person_and_the_assistant_said_is_read(content, name, form, skipped):
    reading = read(content, name)

    assert [(d.text, d.factuality, d.position, d.occurred_at.timestamp()) for d in drafts(reading)] == [
        (TOLD, "observed", 0, MAY_DAY),
        (ANSWERED, "generated", 1, MAY_DAY),
    ]
    assert (reading.format, len(reading.skips)) == (form, skipped)


@pytest.mark.parametrize("session", [CLAUDE_CODE, CODEX], ids=["claude code", "codex"])
def test_a_session_is_tagged_with_its_project(session):
    assert {draft.tags for draft in drafts(read(session))} == {("project:hive",)}


def test_a_prompt_typed_while_claude_code_works_is_the_persons_and_a_subagents_task_is_not():
    queued = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Use tabs."}}
    delegated = codex(
        {"type": "user_message", "message": "Search the folder."}, source={"subagent": "review"}
    )

    reading = read(zipped({"a.jsonl": lines(claude("user", TOLD), queued), "b.jsonl": delegated}), "a.zip")

    assert texts(reading) == [TOLD, "Use tabs."]


def test_geminis_prompts_are_put_in_order_and_one_in_another_language_is_kept_whole():
    newest_first = [activity("Gefragt: Und Wespen?", "<p>Nein.</p>", "2024-05-01T18:00:00Z"), *GEMINI]
    assert texts(read(newest_first, "a.json")) == [TOLD, ANSWERED, "Gefragt: Und Wespen?", "Nein."]


@pytest.mark.parametrize("content", [LETTA_FIRST, LETTA], ids=["first", "second"])
def test_lettas_blocks_are_offered(bring, content):
    assert bring(content, "sam.af", dry_run=True).saved == ("Name: Ada",)


def test_each_observation_and_relation_of_an_mcp_graph_is_a_memory(bring, engine, scope):
    graph = lines(
        {"type": "entity", "name": "Ada_Byrne", "entityType": "person", "observations": ["Keeps bees", 7]},
        {"type": "entity", "name": "Hillside", "entityType": "farm", "observations": []},
        {"type": "relation", "from": "Ada_Byrne", "to": "Hillside", "relationType": "works_at"},
    )

    assert [counts(bring(graph, name)) for name in ("memory.json", "b.jsonl")] == [(3, 0, 0, 1), (0, 3, 0, 1)]
    assert {(memory.text, memory.tags) for memory in engine.find(scope=scope)} == {
        ("Ada Byrne: Keeps bees", ("person",)),
        ("Hillside: farm", ("farm",)),
        ("Ada Byrne works at Hillside", ()),
    }


def item(value, user="ada"):
    return {"namespace": ["memories", user], "key": "k", "value": value, "updated_at": AT}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"text": TOLD}, TOLD),
        ({"kind": "Memory", "content": {"content": TOLD}}, TOLD),
        ({"context": "At lunch", "content": TOLD}, f"{TOLD}\ncontext: At lunch"),
        ({"pets": ["bees", "hens"], "hives": 0, "town": None}, "pets: bees, hens; hives: 0"),
    ],
)
def test_no_field_of_a_langgraph_item_is_lost(value, text):
    for dump in ([item(value)], {"items": [item(value)]}):
        (draft,) = drafts(read(dump, "a.json"))
        assert (draft.text, draft.occurred_at.timestamp()) == (text, MAY_DAY)


def test_a_langgraph_namespace_can_be_imported_alone_and_a_full_first_page_is_pointed_out(bring):
    dump = [item({"text": TOLD}), *[item({"text": "I keep hens."}, "bo")] * 9]

    report = bring(dump, from_user="memories.ada")

    assert [memory.text for memory in report.sample] == [TOLD]
    assert "exactly 10 items" in report.notes[0]


def test_a_takeout_in_html_is_a_page_and_says_how_to_get_chats():
    reading = read(zipped({"Takeout/My Activity/Gemini Apps/MyActivity.html": f"<p>{TOLD}</p>"}), "a.zip")
    assert (texts(reading), "choose JSON" in next(iter(reading.notes)).text) == ([TOLD], True)
