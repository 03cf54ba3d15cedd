from datetime import datetime, timedelta

import pytest

DOG = "My dog is called Bori."
ABOUT_THE_DOG = "What is my dog called?"


def found(memloupe, *arguments):
    return [item["text"] for item in memloupe("recall", *arguments, "--json").json["evidence"]]


def test_what_is_remembered_is_recalled(memloupe):
    written = memloupe("remember", DOG, "--json").json
    recalled = memloupe("recall", ABOUT_THE_DOG, "--json").json

    assert written.keys() == {"outcome", "memory_id", "memory_ids", "reason"}
    assert recalled.keys() == {"verdict", "reason", "evidence", "degraded"}
    assert (written["outcome"], recalled["verdict"]) == ("stored", "answer")
    [evidence] = recalled["evidence"]
    assert (evidence["memory_id"], evidence["text"]) == (written["memory_id"], DOG)
    shown = memloupe("recall", ABOUT_THE_DOG).out
    assert shown.startswith(f"answer: {recalled['reason']}")
    assert f"score {evidence['score']:.2f}" in shown


def test_a_refusal_is_a_result(memloupe):
    ran = memloupe("remember", "thanks!")

    assert (ran.code, ran.err) == (0, "")
    assert ran.out.startswith("refused: It is filler")


@pytest.mark.parametrize(("ttl", "hours"), [("90m", 1.5), ("6h", 6), ("2d", 48)])
def test_remember_takes_a_kind_a_tier_and_a_lifetime(memloupe, ttl, hours):
    memloupe("remember", DOG, "--kind", "note", "--tier", "work", "--ttl", ttl)

    [item] = memloupe("recall", "dog", "--json").json["evidence"]
    lifetime = datetime.fromisoformat(item["expires_at"]) - datetime.fromisoformat(item["occurred_at"])
    assert (item["kind"], item["tier"], lifetime) == ("note", "work", timedelta(hours=hours))


def test_a_key_replaces_and_a_pin_never_expires(memloupe):
    memloupe("remember", "The build server is alpha.", "--key", "server")
    memloupe("remember", "The build server is beta.", "--key", "server", "--pin")

    [item] = memloupe("recall", "build server", "--json").json["evidence"]
    assert (item["text"], item["expires_at"]) == ("The build server is beta.", None)


def test_recall_keeps_to_its_filters_and_scope(memloupe):
    decided, noted, in_task = "We ship on Friday.", "The ship date is tight.", "We ship the docs last."
    memloupe("remember", decided, "--kind", "decision", "--tag", "launch")
    memloupe("remember", noted, "--kind", "note", "--tier", "short")
    memloupe("remember", in_task, "--kind", "fact", "--task", "docs")

    assert set(found(memloupe, "ship")) == {decided, noted}
    assert found(memloupe, "ship", "--kind", "decision") == [decided]
    assert found(memloupe, "ship", "--tag", "launch") == [decided]
    assert found(memloupe, "ship", "--tier", "short") == [noted]
    assert found(memloupe, "ship", "--max-age", "0.001s") == []
    assert len(found(memloupe, "ship", "-k", 1, "--no-rerank")) == 1
    assert in_task in found(memloupe, "ship", "--all-tasks")
    assert in_task in found(memloupe, "ship", "--task", "docs")
    assert found(memloupe, "ship", "--user", "omar") == found(memloupe, "ship", "--tenant", "other") == []


def test_recall_says_what_ran_degraded(memloupe, monkeypatch, tmp_path):
    monkeypatch.setenv("MEMLOUPE_EMBEDDER", str(tmp_path))  # A folder with no model in it.
    memloupe("remember", DOG)

    ran = memloupe("recall", "Bori")

    assert DOG in ran.out
    assert "Degraded: Searched by keyword only." in ran.err


def test_the_data_dir_counts_before_or_after_the_command(memloupe, tmp_path):
    memloupe("--data-dir", tmp_path / "other", "remember", DOG)

    assert memloupe("stats", "--data-dir", tmp_path / "other", "--json").json["live"] == 1
    assert memloupe("stats", "--json").json["live"] == 0


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["recall", " "], 1, "The query is empty"),
        (["recall", "dog", "-k", "0"], 1, "k cannot be 0"),
        (["remember", DOG, "--ttl", "0m"], 1, "zero or negative"),
        (["remember", DOG, "--ttl", "99999999w"], 1, "over 100 years"),
        (["stats", "--user", ""], 1, "not blank"),
        (["undo", "nothing"], 1, "Check the id"),
        (["reembed", "--models", "huge"], 1, "no model preset"),
        (["remember", DOG, "--ttl", "-2d"], 2, "90m, 6h or 2d"),
        (["remember", DOG, "--kind", "rumour"], 2, "decision"),
        (["--port", "9000", "stats"], 2, "for the dashboard"),
    ],
)
def test_bad_input_is_named_on_stderr(memloupe, arguments, code, cause):
    ran = memloupe(*arguments)

    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err


def test_stored_text_is_neither_markup_nor_terminal_commands(memloupe):
    text = "My dog is [bold]Bori[/red] :dog: \x9b2J \u202eevil."
    memloupe("remember", text)

    for command in ("recall", "ask"):
        assert r"[bold]Bori[/red] :dog: \u009b2J \u202eevil." in memloupe(command, "Is my dog Bori?").out
    assert "\x9b" not in memloupe("recall", "Bori", "--json").out
    assert found(memloupe, "Bori") == [text]


def test_ask_streams_the_reply_once_and_lists_its_sources(endpoint, memloupe):
    memory_id = memloupe("remember", DOG, "--json").json["memory_id"]
    endpoint.reply("Your dog is called Bori [1]. \x1b[2JHe is nine [7].")

    ran = memloupe("ask", ABOUT_THE_DOG)

    reply, sources = ran.out.split("\n\nSources\n")
    assert (ran.code, reply) == (0, r"Your dog is called Bori [1]. \u001b[2JHe is nine [7].")
    assert sources.endswith(f"{memory_id}\n[7] names no evidence\n")


def test_ask_as_json_holds_the_reply_and_its_citations(memloupe):
    [written] = memloupe("ask", DOG, "--json").json["written"]

    turn = memloupe("ask", ABOUT_THE_DOG, "--conversation", "later", "--json").json

    assert DOG in turn["text"]
    assert (turn["verdict"], turn["problem"], turn["model"]) == ("answer", None, None)
    assert turn["citations"] == [{"number": 1, "memory_id": written["memory_id"], "supported": True}]


def test_ask_still_quotes_when_the_chat_model_fails(endpoint, memloupe):
    memloupe("remember", DOG)
    endpoint.fail(401, "Incorrect API key")

    ran = memloupe("ask", ABOUT_THE_DOG)

    assert ran.code == 1
    assert "OPENAI_API_KEY" in ran.err
    assert DOG in ran.out
    assert "OPENAI_API_KEY" not in ran.out
