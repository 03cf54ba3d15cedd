import pytest

from memory.core.language.secrets import mask_secrets

# Assembled here, so that no scanner finds a key in the repository.
BODY = "aB3d" * 9
PREFIXES = ["sk-", "sk-proj-", "sk-ant-api03-", "ghp_", "github_pat_", "xoxb-", "AIza", "sk_live_", "hf_"]
KEYS = [*(prefix + BODY for prefix in PREFIXES), "AKIA" + "Q7" * 8, ".".join(["eyJ" + BODY, BODY, BODY])]


def armour(edge):
    return f"-----{edge} RSA PRIVATE" + " KEY-----"


@pytest.mark.parametrize(
    "key", [*KEYS, f"{armour('BEGIN')}\n{BODY}\n{armour('END')}", f"{armour('BEGIN')}\n{BODY}"]
)
def test_a_key_is_known_by_its_shape(key):
    assert mask_secrets(f"use {key} for now") == "use [secret] for now"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("Authorization: Bearer {}", BODY),
        ("postgres://app:{}@db.example/main", "p@ss1"),
        ("https://example.com/v1?page=2&api_key={}&sort=asc", "abc123"),
        ("password: {}", "swordfish"),
        ("DB_PASSWORD={}", "swordfish"),
        ('{{"user": "ana", "accessToken": "{}"}}', "two words"),
        ("my password is {}", "swordfish"),
        ("The wifi password is {}, write it down.", "tulip2024!"),
        ("the password for the staging db is {}.", "hunter2"),
        ("I changed my password to {}", "hunter2"),
        ("my pin is {}", "4821"),
        ("비밀번호는 {}야", "hunter2"),
        ("와이파이 비번 {}", "tulip2024"),
    ],
)
def test_a_secret_is_known_by_what_introduces_it(template, secret):
    masked = mask_secrets(template.format(secret))
    assert masked == template.format("[secret]")
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "the password policy is strict",
        "my password is too weak",
        "my password is expired",
        "the password is 12 characters long",
        "token budget is 2500",
        "max_token=2500",
        "the secret is patience",
        "she is the bearer of bad news",
        "비밀번호를 바꿨어",
        "비밀번호는 8자 이상이어야 해",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 123e4567-e89b-12d3-a456-426614174000 failed with ERR_CONN_4021",
        "see https://example.com:8080/task-list-for-the-next-release",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_secrets(text) == text
