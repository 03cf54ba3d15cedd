import pytest

from memory.understanding.about_person import is_about_the_person


@pytest.mark.parametrize(
    "text",
    [
        "I live in Porto.",
        "I'm colour-blind.",
        "My name is Mina.",
        "The user prefers short answers.",
        "Prefers British spelling",
        "나는 짧은 답을 좋아해",
    ],
)
def test_what_is_about_the_person(text):
    assert is_about_the_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "Use bun, not npm.",
        "I prefer bun in this repo.",
        "I fixed the login.",
        "I want you to split the parser.",
        "I am working on the importer.",
        "My build is failing.",
        "My settings live in config/dev.toml",
        "User accounts are in Postgres.",
        "나는 이 프로젝트에서 bun을 써",
    ],
)
def test_what_is_about_the_work(text):
    assert not is_about_the_person(text)
