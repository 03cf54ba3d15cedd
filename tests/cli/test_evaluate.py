import json
import sys

import pytest

TABLE = """question,user,must_say,must_decline
What is my dog called?,bo,Bori,
When does my passport expire?,,,true
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "checks.csv").write_text(TABLE)
    return tmp_path / "checks.csv"


def test_evaluate_fails_a_build_and_says_what_changed(memloupe, file, tmp_path):
    failing = memloupe("evaluate", file, "--name", "before")
    tolerated = memloupe("evaluate", file, "--min-passed", "0.5")
    memloupe("remember", "My dog is called Bori.", "--user", "bo")
    (tmp_path / "try.json").write_text('{"k": 2}')
    passing = memloupe("evaluate", file, "--compare", "before", "--policy", tmp_path / "try.json", "--json")

    assert (failing.code, tolerated.code, passing.code) == (1, 0, 0)
    assert "FAIL  bo: What is my dog called?" in failing.out
    assert "recall@5 –, MRR –, answered 0%, declined 100%" in failing.out
    assert passing.json["changes"] == [
        {"change": "fixed", "user": "bo", "question": "What is my dog called?"}
    ]
    assert (passing.json["k"], memloupe("policy").json["k"]) == (2, 5)


def test_the_policy_goes_to_a_file_and_back(memloupe, engine, tmp_path):
    file = tmp_path / "policy.json"
    changed = memloupe(
        "policy", "--set", "k=8", "--set", "trash_kept=P30D", "--set", 'mask_patterns=["E-\\\\d+"]'
    )
    file.write_text(changed.out)
    memloupe("policy", "--set", "k=2", "--set", "hash_queries=true")

    restored = memloupe("policy", file)

    assert "Changed k: 2 → 8" in restored.err
    assert restored.json == changed.json == engine.policy()
    file.write_text('{"candidates": 9}')
    engine.set_policy(file, k=4)
    assert [engine.policy()[rule] for rule in ("candidates", "k", "trash_kept")] == [9, 4, "P14D"]


@pytest.mark.parametrize(
    ("rules", "said"),
    [({"k": 9, "self": 1}, "no rule 'self'"), ({"k": 0}, "k cannot be 0"), ([], "one object")],
)
def test_a_bad_policy_changes_nothing(memloupe, tmp_path, rules, said):
    (tmp_path / "policy.json").write_text(json.dumps(rules))

    ran = memloupe("policy", tmp_path / "policy.json")

    assert (ran.code, said in ran.err, memloupe("policy").json["k"]) == (1, True, 5)


def test_evaluate_can_ask_another_tools_retriever(memloupe, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "kennel.py").write_text(
        "def find(query, user_id):\n    return ['Bori'] * (user_id == 'bo')\n"
    )

    ran = memloupe("evaluate", file, "--watch", "kennel:find", "--json")

    assert (ran.code, ran.json["retriever"], ran.json["passed"]) == (0, "find", 2)


def test_with_nothing_to_gain_the_suggested_policy_is_the_saved_one(memloupe, file):
    file.write_text("question,must_decline\n" + "".join(f"Who has locker {n}?,yes\n" for n in range(20)))

    ran = memloupe("policy", "--suggest", file)

    assert "No other setting passed more of the 10 checks" in ran.err
    assert ran.json == memloupe("policy").json
