import io
import json

import pytest

from memory.cli.project import project_task


@pytest.fixture
def repositories(tmp_path):
    found = [tmp_path / owner / "app" for owner in ("ours", "theirs")]
    for repository in found:
        (repository / ".git" / "worktrees" / "fix").mkdir(parents=True)
        (repository / "src").mkdir()
    return found


def test_a_project_is_a_repository_with_its_folders_and_worktrees(repositories, tmp_path):
    ours, theirs = repositories
    (tmp_path / "fix").mkdir()
    (tmp_path / "fix" / ".git").write_text(f"gitdir: {ours}/.git/worktrees/fix\n")

    assert project_task(ours) == project_task(ours / "src") == project_task(tmp_path / "fix")
    assert project_task(ours) != project_task(theirs)


def test_a_stop_hook_learns_and_the_next_start_hook_tells(memloupe, repositories, tmp_path, monkeypatch):
    def stop(event):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(event.encode())))
        return memloupe("learn", "--hook", "--project")

    said = ("Never use npm, only bun.", "I prefer short answers.")
    log = tmp_path / "session.jsonl"
    lines = (
        {"type": "user", "sessionId": "s", "message": {"role": "user", "content": text}} for text in said
    )
    log.write_text("\n".join(map(json.dumps, lines)))
    monkeypatch.chdir(repositories[0])
    assert memloupe("brief", "--project").out == ""

    event = json.dumps({"session_id": "s", "transcript_path": str(log), "hook_event_name": "Stop"})
    assert [stop(event).out[:6] for _ in range(2)] == ["Read 2", "Read 0"]
    assert stop("{}").code == 1

    assert all(text in memloupe("brief", "--project").out for text in said)
    monkeypatch.chdir(repositories[1])
    assert [text in memloupe("brief", "--project").out for text in said] == [False, True]


def test_a_plan_is_found_finished_and_forgotten(memloupe):
    memloupe("remember", "The parser is slow.", "--metadata", '{"area": "io"}')
    plan = memloupe("remember", "Split the parser.", "--kind=plan", "--key=next", "--json").json["memory_id"]
    fact = memloupe("find", "--where", '{"area": "io"}', "--json").json["memories"][0]["memory_id"]
    assert "only a plan can be done" in memloupe("done", fact).err

    assert memloupe("done", plan).code == 0
    assert memloupe("brief", "--json").json["plans"] == []
    assert [m["done"] for m in memloupe("find", "--key=next", "--json").json["memories"]] == [True]
    assert memloupe("forget", plan, "--json").json["changed"] == 1
    assert memloupe("find", "--key=next").out == "0 of 0\n"
