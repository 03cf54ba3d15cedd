from dataclasses import replace

import pytest

from memory.core.check import Check
from memory.core.errors import InvalidInputError
from memory.core.mask_patterns import also_masking
from memory.core.masking import mask_secrets
from memory.core.policy import Policy
from memory.services import Services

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
        ("the secret password is {}", "hunter2"),
        ("My password's {}.", "correct-horse-battery-staple"),
        ("the password for ana@example.org: {}", "Tr0ub4dor&3"),
        ("my password is “{}”", "open sesame"),
        ("**Password:** {}", "hunter2"),
        ("Server=db;Password={};", "swordfish"),
        ("POSTGRES_PASSWORD={}", "secret"),
        ("password = '{}'", "x"),
        ("connect(password={})", "password123"),
        ("The API key is {}.", "9f8a7b6c5d4e"),
        ("aws_secret_access_key = {}", "/K7MDENG+" + BODY),
        ("token: {} expires soon", BODY * 20),
        ("password: {}", "aB3(x9!Q"),
        ("CVV {}", "123"),
        ("Mein Passwort ist {}", "Sonne2024!x"),
        ("Das WLAN-Passwort für die Gäste lautet {}.", "Sonne2024"),
        ("Mon mot de passe est {}", "Soleil#24"),
        ("Mot de passe : {}", "Soleil#24"),
        ("La contraseña del wifi es {}", "Verano2024"),
        ("Minha senha é {}", "praia@123"),
        ("La mia password è {}", "Sole2024"),
        ("Mijn wachtwoord is {}", "Zon2024!"),
        ("Мой пароль — {}", "Солнце2024"),
        ("Пароль от почты {}", "leto2024"),
        ("Şifrem {}", "Gunes2024"),
        ("我的密码是{}，别告诉别人", "abc12345"),
        ("パスワードは{}です。", "sakura2024"),
        ("मेरा पासवर्ड {} है", "Suraj@123"),
        ("كلمة المرور هي {}", "Shams2024"),
        ("My card is {}.", "4111 1111 1111 1111"),
        ("in 2024 {} 12/27 123", "5555-5555-5555-4444"),
        ("ana,{},12", "378282246310005"),
        ("amex {}", "3782 822463 10005"),
        ("카드번호는 {}이야", "6200000000000005"),
        ("pay the invoice: {}", "4242 4242 4242 4242"),
        ("It is {}.", "536-90-4399"),
        ("my SSN is {}", "536904399"),
        ("{}입니다", "900101-1234567"),
        ("주민등록번호는 {}", "9001011234567"),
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
        "The API key is ready",
        "The access key is somewhere.",
        "The token is ERC-20",
        "My password is wrong!",
        "The password is incorrect.",
        "The password is case-sensitive",
        "The password is whatever you chose",
        "My password manager is 1Password",
        "I forgot my password for Office365",
        "Send the password to ana@example.org",
        "The private key is ~/.ssh/id_ed25519",
        "The API key is OPENAI_API_KEY",
        "Password: see the vault",
        "Mein Passwort ist abgelaufen",
        "Mi contraseña es demasiado corta",
        "我的密码是什么",
        "token = await getToken(user)",
        'password = request.form["pw"]',
        'password = input("Password: ") or ask("again")',
        "password = sha256(raw).hexdigest()",
        "login(user=user, password=password, token=self.s3_token)",
        "const password = userInput;",
        "def login(password: str, token: Optional[str] = None, secret: SecretStr):",
        "password: &str",
        "token: TextGenerationStreamOutput",
        "client(token=token).get(name=name)",
        "API_KEY=${API_KEY}",
        "API_KEY=os.environ['API_KEY']",
        'api_key = "your-api-key"',
        'if token == "NUMBER":',
        "https://example.com/?token={token}",
        "pin = 13",
        "4111 1111 1111 1112",
        "1234 5678 1234 5670",
        "Order number 4111111111111111 and order 112-4455667-1234567 have shipped",
        "call +1 415-555-0132, 010-1234-5678 or +49 30 901820",
        "at 1703123456789, 20240131120004 or 2024-01-31",
        "p = 0.4111111111111111",
        "ISBN 978-3-16-148410-0, part 12-536-90-4399",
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


@pytest.mark.parametrize("piece", ["pin=", "password for a ", "1234 ", "token: '", "order ", "pw=a.", "ssn"])
def test_a_long_repetitive_text_is_masked_the_same_twice(piece):
    masked = mask_secrets(piece * 5000)
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize(
    ("pattern", "problem"), [("EMP-(", "not a regular expression: missing \\)"), ("a*", "matches empty text")]
)
def test_a_pattern_that_cannot_work_is_refused(pattern, problem):
    with pytest.raises(InvalidInputError, match=problem):
        Policy().changed(mask_patterns=[pattern])


def test_a_pattern_leaves_masks_and_the_gaps_between_words_alone():
    with also_masking([r"(?i)SECRET\w*", r"\b"]):
        assert mask_secrets("pw: hunter2, Secretary") == "pw: [secret], [secret]"


def test_a_pattern_that_never_finishes_refuses_the_text():
    with also_masking([r"(a|aa)+$"]), pytest.raises(InvalidInputError, match="number 1 is too slow"):
        mask_secrets("a" * 80 + "b")


def test_the_policys_patterns_hold_wherever_text_comes_in(engine, workspace, scope, folder, tmp_path):
    with workspace.store.write() as tx:
        tx.settings.set_policy(Policy(mask_patterns=[r"EMP-\d{6}"]))
    badge, task = "EMP-204817", replace(scope, task="audit")
    notes = tmp_path / "notes.md"
    notes.write_text(f"# Badge {badge}\n\nThe night guard carries badge {badge} on every round.")

    [stored] = engine.remember(f"My badge is {badge}.", scope=scope, tags=[badge]).memory_ids
    engine.update(stored, scope=scope, text=f"My new badge is {badge}.")
    engine.import_file(notes, scope=scope)
    trace = engine.recall(f"Who has badge {badge}?", scope=scope)
    engine.ask(f"I lent {badge} to Ana. Who has my badge?", scope=scope, goal=f"Find {badge}")
    Services(workspace).checks.save(
        [Check(question=f"Is {badge} mine?", scope=scope, must_decline=True)], scope
    )
    briefing = engine.hooks.before_llm_call(f"Check {badge}", scope=task)
    engine.hooks.after_tool_call("door", f"Badge {badge} opened door 4 at 09:12.", scope=task)
    engine.hooks.after_llm_call(briefing, f"Check {badge}", f"{badge} is fine.", decisions=f"Keep {badge}.")
    engine.hooks.task_end(f"{badge} was renewed.", scope=task)

    assert engine.get(stored, scope=scope).text == "My new badge is [secret]."
    assert (trace.query, trace.policy) == ("Who has badge [secret]?", {})
    written = b"".join(file.read_bytes() for file in folder.glob("memloupe.db*"))
    assert b"night guard carries badge [secret]" in written
    assert b"204817" not in written
