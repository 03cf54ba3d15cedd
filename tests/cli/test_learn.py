import io
import json

import pytest

from memory import Engine

DOG, HOME = "My dog is called Bori.", "I live in Porto."
SAID = [{"role": "user", "content": DOG}, {"role": "assistant", "content": "My name is Claude."}]
SESSION = [{"sessionId": "s1", "type": message["role"], "message": message} for message in SAID]


def stored(folder):
    with Engine.open(folder) as engine:
        return {memory.text for memory in engine.find()}


@pytest.fixture
def piped(memloupe, monkeypatch):
    def learn(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return memloupe("learn", *arguments)

    return learn


@pytest.mark.parametrize(
    "text",
    [DOG, json.dumps({"messages": SAID}, indent=2), "\n".join(map(json.dumps, SESSION))],
    ids=["text", "messages", "Claude Code"],
)
def test_it_learns_what_the_user_says(piped, folder, text):
    assert f"stored: “{DOG}”" in piped(text).out
    assert stored(folder) == {DOG}


def test_a_file_that_has_grown_adds_only_what_is_new(memloupe, folder, tmp_path):
    file = tmp_path / "chat.json"
    file.write_text(json.dumps(SAID))
    memloupe("learn", file)
    file.write_text(json.dumps([*SAID, {"role": "user", "content": HOME}]))

    learned = memloupe("learn", file, "--json").json

    assert (learned["read"], learned["known"], len(learned["written"])) == (1, 1, 1)
    assert stored(folder) == {DOG, HOME}


def test_what_is_no_conversation_is_refused_whole(piped, folder):
    for text, cause in {
        "": "is empty",
        json.dumps(SAID)[:-9]: "cut off",
        json.dumps([{"messages": SAID}, {"messages": SAID}]): "Import it instead",
    }.items():
        ran = piped(text)
        assert (ran.code, cause in ran.err) == (1, True), ran.err
    assert not stored(folder)
