import json

import pytest

from memory import Engine

MESSAGES = ["I adopted a greyhound named Pixel in May.", "I started pottery lessons in Leeds.", "thanks!"]


def write_chat(path, texts):
    path.write_text(
        "\n".join(json.dumps({"role": "user", "name": "Dana", "content": text}) for text in texts)
    )
    return path


def counts(memloupe):
    stats = memloupe("stats", "--json").json
    return stats["live"], stats["expired"], stats["trashed"]


@pytest.fixture
def chat(tmp_path):
    return write_chat(tmp_path / "chat.jsonl", MESSAGES)


def test_an_import_accounts_for_every_record_and_can_be_undone(memloupe, chat):
    first = memloupe("import", chat, "--json").json
    again = memloupe("import", chat)

    assert [first[count] for count in ("stored", "duplicates", "refused", "skipped")] == [2, 0, 1, 0]
    assert "0 stored, 2 duplicates, 1 refused, 0 skipped." in again.out
    assert "Refused “thanks!”: It is filler" in again.out
    assert again.err == ""
    assert memloupe("undo", first["files"][0]["receipt_id"], "--json").json["removed"] == 2
    assert counts(memloupe) == (0, 0, 0)


def test_a_long_list_of_refusals_is_capped_with_a_count(memloupe, tmp_path):
    chat = write_chat(tmp_path / "chat.jsonl", ["thanks" + "!" * n for n in range(13)])

    shown = memloupe("import", chat).out

    assert shown.count("Refused") == 10
    assert "and 3 more" in shown
    assert len(memloupe("import", chat, "--json").json["files"][0]["refusals"]) == 13


def test_a_broken_file_fails_the_import_but_not_the_other_files(memloupe, chat, tmp_path):
    broken = tmp_path / "broken.jsonl"
    broken.write_text('{"role": "user", "content": "I live in Oslo."}\n{"role": "us')

    ran = memloupe("import", broken, tmp_path / "missing.md", chat, "--json")

    assert (ran.code, len(ran.json["failures"])) == (1, 2)
    assert all(cause in ran.err for cause in ("broken.jsonl", "line 2", "missing.md"))
    assert counts(memloupe) == (2, 0, 0)


def test_summarize_then_gc_shrinks_the_store_and_undo_reverses_it(memloupe, chat):
    memloupe("import", chat)

    preview = memloupe("summarize", "--dry-run", "--json").json
    assert (preview["created"], preview["changed"], preview["receipt_id"]) == (1, 2, None)
    assert counts(memloupe) == (2, 0, 0)

    assert memloupe("summarize").out.startswith("1 card made, 2 memories expired.")
    assert "2 memories would be moved to the trash" in memloupe("gc", "--dry-run").out
    assert counts(memloupe) == (1, 2, 0)

    receipt = memloupe("gc").out.split()[-1]
    assert counts(memloupe) == (1, 0, 2)

    assert "2 memories restored" in memloupe("undo", receipt).out
    assert counts(memloupe) == (1, 2, 0)


def test_summarize_can_keep_the_messages(memloupe, chat):
    memloupe("import", chat)

    memloupe("summarize", "--keep-messages")

    assert counts(memloupe) == (3, 0, 0)


def test_reembed_embeds_every_memory_with_the_new_model(endpoint, memloupe):
    memloupe("remember", "My dog is called Bori.", "--user", "omar")

    ran = memloupe("reembed", "--models", "openai", "--json")

    assert ran.json == {"models": "openai", "embedder": "text-embedding-3-small"}
    assert ["My dog is called Bori."] in endpoint.embedded
    assert "memloupe reembed --models light" in memloupe("stats").err


def test_reembed_keeps_the_old_vectors_if_the_new_embedder_fails(endpoint, memloupe, folder):
    memloupe("remember", "My dog is called Bori.")
    endpoint.fail_embeddings(401, "Incorrect API key")

    ran = memloupe("reembed", "--models", "openai")

    assert ran.code == 1
    assert "OPENAI_API_KEY" in ran.err
    with Engine.open(folder, models="light") as engine:
        assert engine.recall("puppy").evidence[0].candidate.dense


@pytest.mark.parametrize("whose", [(), ("--all-users",)])
def test_summarize_fails_when_the_model_does(endpoint, memloupe, chat, whose):
    memloupe("import", chat)
    endpoint.fail(503, "Overloaded.")

    ran = memloupe("summarize", *whose)

    assert (ran.code, "Overloaded" in ran.err) == (1, True)
