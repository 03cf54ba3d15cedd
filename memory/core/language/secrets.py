"""Masking of keys, tokens and passwords, before a text is stored or logged."""

import re

from memory.core.language.patterns import any_of, rule

MASK = "[secret]"

_KEY_CHARACTER = "[A-Za-z0-9_-]"
# An unfinished block runs as far as the text looks like a key, so a cut-off paste is masked too.
_PRIVATE_KEY = rule(r"""
    -----BEGIN [A-Z\ ]{1,30} PRIVATE\ KEY (?:\ BLOCK)? -----
    (?: (?: [^-] | -(?!----) )*+ -----END [A-Z\ ]{1,40} -----
      | (?: (?:\s|\\n)*+ [A-Za-z0-9+/=]{16,}+ )*+ )
""")
_KNOWN_KEY = rule(rf"""
    (?<!{_KEY_CHARACTER})
    (?: sk- (?=[a-z_-]{{0,200}}[A-Z0-9]|[a-z_-]{{0,20}}[a-z]{{20}})
        {_KEY_CHARACTER}{{16,}}+                                         # OpenAI, Anthropic
      | (?:AKIA|ASIA) [A-Z0-9]{{16}}                                     # AWS
      | gh[pousr]_ [A-Za-z0-9]{{20,}}+ | github_pat_ {_KEY_CHARACTER}{{20,}}+
      | glpat- {_KEY_CHARACTER}{{20,}}+                                  # GitLab
      | (?:xox[abeprs]|xapp)- {_KEY_CHARACTER}{{10,}}+                   # Slack
      | (?:AIza|GOCSPX-|ya29\.) {_KEY_CHARACTER}{{20,}}+                 # Google
      | (?:[sr]k_live|[sr]k_test|whsec)_ [A-Za-z0-9]{{10,}}+             # Stripe
      | (?:hf|npm|gsk|r8)_ [A-Za-z0-9]{{20,}}+                           # Hugging Face, npm, Groq, Replicate
      | pypi- {_KEY_CHARACTER}{{50,}}+
      | SG\. {_KEY_CHARACTER}{{16,}}+ \. {_KEY_CHARACTER}{{16,}}+        # SendGrid
      | eyJ {_KEY_CHARACTER}{{5,}}+ \. {_KEY_CHARACTER}{{5,}}+ \. {_KEY_CHARACTER}*+  # JWT
    )
""")

_NAME = any_of(r"""
    pass(?:word|wd|phrase|code), pwd, pw, (?<=_)pass, secret, token, credentials?, pin(?:\s(?:code|number))?,
    (?:api|access|secret|private|license|account|encryption|signing)[\s_-]?key
""")
_NAMED = rf"(?: (?<![a-z]) | (?-i:(?<=[a-z])(?=[A-Z])) | (?=password) ) (?P<name>{_NAME})"
_KO_NAME = any_of("비밀 번호, 비번, 패스워드, 암호, 토큰, 시크릿, api 키, 인증 키, 액세스 키, 핀 번호")
_QUOTED = r"""" (?P<double> (?:[^"\\\n]|\\.){1,200}+ ) " | ' (?P<single> [^'\n]{1,200}+ ) '"""
_VALUE = rf"""(?: {_QUOTED} | (?P<bare> [^\s"'가-힣] [^\s"가-힣]*+ ) )"""

# Whatever stands in these places is a secret. Each rule keeps what leads up to it.
_SECRET_PLACES = [
    rule(r"(?P<lead> :// [^\s:/@]{0,100}+ : ) [^\s/]{1,200} (?=@)"),
    rule(r"(?P<lead> hooks\.slack\.com/services/ ) [A-Za-z0-9/]{20,}+"),
    rule(rf"""(?i)
        (?P<lead> [?&] (?:[a-z-]{{1,20}}[_-]){{0,2}} (?:{_NAME}|sig|signature|auth) = ) [^\s&\#"')]++
    """),
    rule(r"(?i) (?P<lead> [?&]key= ) [a-z0-9_-]{12,}+"),
    rule(
        r"""(?i) (?P<lead> authorization ["']? :\ ? ["']? (?:bearer|basic|token) \ ) [a-z0-9._~+/=-]{6,}+"""
    ),
    rule(r"(?i) (?P<lead> \b bearer \ ) (?=[a-z._-]{0,40}\d|[a-z]{20}) [a-z0-9._~+/=-]{8,}+"),
]
_ASSIGNED = rule(rf"""(?i)
    (?: {_NAMED} | {_KO_NAME} ) ["']? [\ \t]{{0,20}} (?P<sign> => | := | [:=] ) [\ \t]{{0,20}} {_VALUE}
""")
_STATED = rule(rf"""(?i)
    (?: {_NAMED}
        (?: (?: \ (?:for|to|of|on|at) (?:\ [\w.@'-]{{1,30}}){{1,4}}? )?    # "for the staging db"
            (?P<verb> \ is | \ was | 's ) :? (?:\ now)?
          | \ (?:changed\ |reset\ )? to )?
        \ (?!(?:is|was|to|for)\ )
      | {_KO_NAME} (?:은|는|이|가|을|를)? \ ? )
    {_VALUE}
""")

_PLACEHOLDER = rule(r"(?i) \[secret\] | [$<{%\[] | \*+$ | (?:none|null|true|false|str|string|int)$ | os\.")
_MEASURE = rule(r"(?i) \d{1,3} (?:[-+~]\d{0,3})? [a-z-]{0,12} $ | (?:sha|aes|base|utf|rs|hs)-?\d{1,3} $")
_DESCRIPTION = rule(rf"""(?i)
    (?: [a-z]+ (?:ed|ing|ly|able) | {
    any_of('''
        weak, strong, wrong, right, correct, incorrect, invalid, valid, long, short, simple, easy, hard, bad,
        good, fine, ok, okay, safe, secure, insecure, secret, private, empty, blank, same, different, new,
        old, lost, stolen, forgotten, unknown, optional, mandatory, reset, set, gone, here, there, it, that,
        this, what, complex, important, strict, broken, due, terrible, awful, case-sensitive
    ''')
} ) $
""")
_CLAUSE_END = rule(r"[.,;!] | [\ \t]{0,20} (?: $ | \n | (?:and|but|btw|so|lol|if|for) \b )")
_CLOSING_MARKS = ".,;)}?"


def mask_secrets(text: str) -> str:
    """The text with every secret replaced by `[secret]`. Masking it again changes nothing."""
    text = _KNOWN_KEY.sub(MASK, _PRIVATE_KEY.sub(MASK, text))
    for place in _SECRET_PLACES:
        text = place.sub(rf"\g<lead>{MASK}", text)
    return _STATED.sub(_masked, _ASSIGNED.sub(_masked, text))


def _masked(match: re.Match[str]) -> str:
    group = next(name for name in ("double", "single", "bare") if match[name])
    value = match[group].rstrip(_CLOSING_MARKS) if group == "bare" else match[group]
    start = match.start(group)
    if not value or _PLACEHOLDER.match(value) or not _is_secret(value, match, end=start + len(value)):
        return match[0]
    return match.string[match.start() : start] + MASK + match.string[start + len(value) : match.end()]


def _is_secret(value: str, match: re.Match[str], *, end: int) -> bool:
    parts = match.groupdict()
    name = (parts["name"] or match[0]).lower()
    is_password = not name.startswith(("token", "secret", "credential", "토큰"))
    introduced = bool(parts.get("sign") or parts.get("verb"))
    if not is_password and value.replace(",", "").isdigit():  # A count of tokens.
        return len(value) >= 10
    if parts.get("sign") == "=" or parts["bare"] is None:
        return True
    if _MEASURE.match(value) or "://" in value:
        return bool(parts.get("sign")) and is_password
    if len(value) >= 4 and _looks_made_up(value):
        return introduced or (is_password and not name.startswith("pin")) or len(value) >= 12
    # An ordinary word is a password only if the clause ends with it: "my password is swordfish".
    is_last = _CLAUSE_END.match(match.string, end) is not None
    return introduced and is_last and (is_password or len(value) >= 12) and not _DESCRIPTION.match(value)


def _looks_made_up(value: str) -> bool:
    return any(character.isdigit() or character in "@#$%^&*_+=!" for character in value.rstrip("!"))
