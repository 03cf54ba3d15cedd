"""ChatGPT, Claude, mem0 and AutoGPT, each recognised from a file called anything."""

import json
import tracemalloc
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory import MemloupeError
from tests.importing.samples import (
    MAY_DAY,
    claude_chat,
    claude_message,
    counts,
    drafts,
    gpt_chat,
    gpt_instructions,
    gpt_message,
    read,
    read_at,
    reasons,
    texts,
)

PLOT = gpt_chat(
    gpt_message("system", "Be helpful."),
    gpt_message("user", "I rent plot 9.", at=MAY_DAY + 5),
    gpt_message("assistant", "Plant leeks."),
    drafts=[gpt_message("assistant", "Plant kale.", at=MAY_DAY - 1)],
)
ROW = {"id": "r1", "memory": "Keeps two ferrets.", "hash": "h", "created_at": "2025-06-01T18:30:00-07:00"}


def offered(reading):
    return [offer.draft.text for offer in reading.offers.values()]


class TestChatGPT:
    @pytest.mark.parametrize(
        "content", [[PLOT], PLOT, {"conversations": [PLOT]}, [PLOT | {"current_node": None}]]
    )
    def test_only_the_branch_that_was_last_seen_is_read_and_in_its_order(self, content):
        reading = read(content, "anything.txt")

        assert reading.format == "chatgpt"
        assert [(d.text, d.factuality, d.source.speaker, d.position) for d in drafts(reading)] == [
            ("I rent plot 9.", "observed", None, 0),
            ("Plant leeks.", "generated", "ChatGPT", 1),
        ]
        assert drafts(reading)[1].occurred_at.timestamp() == MAY_DAY
        assert len(reading.skips) == 2

    @pytest.mark.parametrize(
        ("message", "reason"),
        [
            (gpt_message("assistant", "Likes leeks", recipient="bio"), "addressed to a tool"),
            (gpt_message("user", "a", metadata={"is_visually_hidden_from_conversation": True}), "hidden"),
            (gpt_message("assistant", content={"content_type": "thoughts"}), '"thoughts"'),
            (gpt_message("assistant", content={"content_type": "hologram"}), '"hologram"'),
            (gpt_message("user", {"content_type": "image_asset_pointer"}), "no words"),
            (gpt_message("user", content="bare"), '"content" is "bare"'),
        ],
    )
    def test_what_nobody_said_is_skipped_with_its_reason(self, message, reason):
        reading = read([gpt_chat(message, gpt_message("user", "I rent plot 9."))])

        assert texts(reading) == ["I rent plot 9."]
        assert [reason in found for found in reasons(reading)] == [True]

    @pytest.mark.parametrize(
        ("part", "text"),
        [
            ({"content_type": "audio_transcription", "text": "By voice."}, "By voice."),
            ("Sow in May【3†source】. 【注意】", "Sow in May. 【注意】"),
            ("\ue203Sow in May.\ue204 \ue200cite\ue202turn0search1\ue201", "Sow in May."),
            ('Go to \ue200entity\ue202["city","Porto","Portugal"]\ue201.', "Go to Porto."),
            ("Half an emoji \udc00", "Half an emoji"),
        ],
        ids=["voice", "old citation", "new citation", "entity", "surrogate"],
    )
    def test_only_the_words_are_kept(self, part, text):
        assert texts(read([gpt_chat(gpt_message("assistant", part))])) == [text]

    def test_a_message_with_no_time_is_as_old_as_the_one_before(self):
        asked, answered = drafts(
            read(gpt_chat(gpt_message("user", "a"), gpt_message("assistant", "b", at=None)))
        )
        assert answered.occurred_at == asked.occurred_at

    def test_a_private_or_broken_conversation_does_not_stop_the_rest(self):
        reading = read([{"title": "No tree"}, PLOT | {"is_do_not_remember": True}, PLOT])

        assert len(reading) == 2
        assert sum("kept out of ChatGPT's memory" in reason for reason in reasons(reading)) == 4

    def test_a_chain_may_be_long_or_even_a_loop(self):
        chat = gpt_chat(*(gpt_message("user", f"Row {n}") for n in range(1500)))
        chat["mapping"]["n0"]["parent"] = "n7"
        assert len(read(chat)) == 1500

    def test_what_it_had_saved_is_offered_once_and_is_no_message(self):
        wrapped = "The user provided the following about themselves.\nUser profile:\n```A night nurse.```"
        context = {
            "content_type": "model_editable_context",
            "model_set_context": "1. [2024-02-03]. Has a cat.\n2. Rows.",
        }
        chat = gpt_chat(gpt_instructions(wrapped, "Be brief."), gpt_message("assistant", content=context))

        reading = read([chat, chat])

        assert (offered(reading), len(reading)) == (["A night nurse.", "Be brief.", "Has a cat.", "Rows."], 0)

    def test_memory_does_not_grow_with_the_file(self, tmp_path, monkeypatch):
        for name, size in {"json_cursor._BLOCK": 4096, "spool._BATCH": 5, "spool._IN_MEMORY": 1}.items():
            monkeypatch.setattr(f"memory.importing.{name}", size)

        def peak(conversations):
            read([PLOT])  # So that nothing is loaded while it is measured.
            chats = [
                gpt_chat(gpt_message("user", "word " * 1000), title=str(n)) for n in range(conversations)
            ]
            (tmp_path / "big.json").write_text(json.dumps(chats))
            tracemalloc.start()
            try:
                assert len(read_at(tmp_path / "big.json")) == conversations
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

        assert peak(50) > peak(250) / 1.5


class TestClaude:
    def test_an_older_export_is_sorted_with_the_question_first_and_loses_its_markup(self):
        answer = ' <antThinking>Hmm.</antThinking>Here: <antArtifact type="text">A map.</antArtifact>'
        messages = [("3", "human", "Later.", 9), ("2", "assistant", answer), ("1", "human", "Draw it.")]

        reading = read([claude_chat(*(claude_message(*message) for message in messages))])

        assert (reading.format, texts(reading)) == ("claude", ["Draw it.", "Here: A map.", "Later."])

    def test_a_newer_one_follows_its_newest_leaf_and_reads_only_text_blocks(self):
        blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Go at dawn."}]
        upload = [{"file_name": "tides.txt", "extracted_content": "High at six."}]
        chat = claude_chat(
            claude_message("q", "human", "Plan it.", parent_message_uuid="root", attachments=upload),
            claude_message("a1", "assistant", "Go at dusk.", 1, parent_message_uuid="q"),
            claude_message("a2", "assistant", "Hmm. Go at dawn.", 2, parent_message_uuid="q", content=blocks),
        )

        reading = read([chat])

        assert [(d.text, d.tags) for d in drafts(reading)] == [
            ("Plan it.", ("file:tides.txt",)),
            ("Go at dawn.", ()),
        ]
        assert texts(read([chat | {"current_leaf_message_uuid": "a1"}]))[1] == "Go at dusk."

    def test_its_memories_are_offered_and_stored_only_when_asked_for(self, bring, engine, scope):
        memories = {
            "conversations_memory": "Restores pianos.",
            "project_memories": {"p": "The grand needs new felts."},
            "memory_files": [{"path": "a.md", "content": "---\nname: a\n---\nLives by the canal."}],
        }

        report = bring(memories)
        assert report.saved == ("Restores pianos.", "The grand needs new felts.", "Lives by the canal.")
        assert engine.find(scope=scope) == ()

        assert bring([memories], saved=True).stored == 3
        assert bring(memories).saved == ()
        assert engine.recall("What does the grand need?", scope=scope).evidence[0].text == report.saved[1]


class TestMem0:
    @pytest.mark.parametrize("content", [{"results": [ROW]}, [ROW]])
    def test_a_row_keeps_its_time_across_zones(self, content):
        reading = read(content)
        assert (reading.format, str(drafts(reading)[0].occurred_at)) == ("mem0", "2025-06-02 01:30:00+00:00")

    def test_a_row_lives_to_the_end_of_its_last_day(self):
        reading = read([ROW | {"expiration_date": day} for day in ("2026-03-01", "2026-03-02")])

        assert [draft.ttl for draft in drafts(reading)] == [timedelta(hours=15)]
        assert reasons(reading) == ["it expired in mem0 on 2026-03-01"]

    @pytest.mark.parametrize(
        ("content", "warning"),
        [({"results": [ROW], "next": "page 2"}, "one page of several"), ([ROW] * 20, "exactly 20 rows")],
    )
    def test_a_dump_that_may_be_incomplete_says_so(self, content, warning):
        assert [warning in note.text for note in read(content).notes] == [True]

    def test_several_users_are_told_apart_or_taken_one_at_a_time(self, bring, engine, scope):
        rows = [ROW | {"user_id": "ada"}, ROW | {"userId": "bo", "role": "assistant"}]

        assert counts(bring(rows, from_user="ada", dry_run=True)) == (1, 0, 0, 1)
        assert "2 users" in bring(rows).notes[0]
        assert {(m.source.speaker, m.tags, m.factuality) for m in engine.find(scope=scope)} == {
            ("ada", ("user:ada",), "quoted"),
            ("bo", ("user:bo",), "generated"),
        }
        with pytest.raises(MemloupeError, match=r"no user 'cy'.*ada, bo"):
            bring(rows, from_user="cy")


class TestAutoGPT:
    def test_an_old_file_gives_one_generated_memory_for_each_step(self):
        reading = read(
            {"embeddings": [[0.1] * 8], "texts": ["Assistant Reply: I will search.\nResult: none"]}
        )
        assert (reading.format, [d.factuality for d in drafts(reading)]) == ("autogpt", ["generated"])

    def test_a_later_one_gives_each_summary_with_its_page(self):
        page = {
            "raw_content": "Menu. Ferns like shade.",
            "metadata": {"location": "https://example.com/ferns"},
        }

        reading = read([page | {"summary": "Shade ferns."}, page | {"summary": ""}])

        assert texts(reading) == ["Shade ferns.", "Menu. Ferns like shade."]
        assert {(d.factuality, d.source.uri) for d in drafts(reading)} == {
            ("quoted", "https://example.com/ferns")
        }


def _places(value):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield value, key
        yield from _places(member)


@settings(max_examples=150)
@given(st.data())
def test_a_value_of_the_wrong_type_anywhere_is_reported_and_never_a_crash(data):
    claude = claude_chat(
        claude_message("q", "human", "a", content=[{"type": "text", "text": "a"}], files=[{}])
    )
    autogpt = {"raw_content": "a", "summary": "b", "metadata": {"location": "c"}}
    good = data.draw(st.sampled_from([PLOT, claude, ROW | {"categories": ["a"], "role": "user"}, autogpt]))
    bad = json.loads(json.dumps(good))
    holder, key = data.draw(st.sampled_from(list(_places(bad))))
    holder[key] = data.draw(st.sampled_from([None, True, 1e308, -1, "", "n1", [], [[]], {}, {"a": {}}]))

    reading = read([good, bad])

    assert texts(reading)[: len(read([good]))] == texts(read([good]))
    assert len(reading) + len(reading.skips) > len(read([good]))
