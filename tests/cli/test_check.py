import json

import pytest

from memory import Scope
from memory.core.check import Check
from memory.store.settings.checks import Checks

CHECKS = [
    {"question": "What is my dog called?", "must_retrieve": ["Bori"]},
    {"question": "When does my passport expire?", "must_decline": True},
]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "checks.json"
    path.write_text(json.dumps({"memloupe_checks": 1, "checks": CHECKS}))
    return path


def test_it_exits_with_1_until_every_check_passes(memloupe, file):
    failing = memloupe("check", file)
    memloupe("remember", "My dog is called Bori.")
    passing = memloupe("check", file, "--json")

    assert (failing.code, passing.code) == (1, 0)
    assert "FAIL  What is my dog called?\n      Did not retrieve “Bori”." in failing.out
    assert failing.out.endswith("2 checks: 1 passed, 1 failed.\n")
    assert (passing.json["passed"], passing.json["failed"]) == (2, 0)
    assert memloupe("check", file, "--user", "omar").code == 1


def test_with_no_file_it_runs_the_saved_checks_and_having_none_is_a_failure(memloupe, workspace, clock):
    none = memloupe("check")
    with workspace.store.write() as tx:
        Checks(tx.connection, Scope()).save(
            [Check(question="Why?", scope=Scope(), must_decline=True)], clock.now()
        )

    assert (none.code, memloupe("check").code) == (1, 0)
    assert "has no saved check" in none.err


def test_a_missing_file_is_named_and_opens_no_workspace(memloupe, tmp_path, folder):
    ran = memloupe("check", tmp_path / "nothing.json")

    assert (ran.code, folder.exists()) == (1, False)
    assert "nothing.json cannot be read" in ran.err
