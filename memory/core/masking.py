"""Masking of keys, passwords, card numbers and national ids, before a text is stored or logged."""

import re
from functools import partial

from memory.core.mask_patterns import mask_matches

MASK = "[secret]"

# Before Python 3.11.5 a group with a possessive quantifier matches wrongly, so atomic groups stand in.
_rule = partial(re.compile, flags=re.VERBOSE)
_SHORTEST_PASSWORD = 8  # What most services demand, and longer than most words that describe one.
_CLOSING_MARKS = ".,;)}?'"
_CJK = r"\u3000-\u9fff가-힣！，：；？（）"
_KEY_CHARACTER = "[A-Za-z0-9_-]"
# An unfinished block runs as far as the text looks like a key, so a cut-off paste is masked too.
_PRIVATE_KEY = _rule(r"""
    -----BEGIN [A-Z\ ]{1,30} PRIVATE\ KEY (?:\ BLOCK)? -----
    (?: (?> (?: [^-]++ | -(?!----) )* ) -----END [A-Z\ ]{1,40} -----
      | (?> (?: (?>(?:\s|\\n)*) [A-Za-z0-9+/=]{16,}+ )* ) )
""")
_KNOWN_KEY = _rule(rf"""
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

_PASSWORD = r"""
    pass(?:word|wort|wd|phrase|code) | (?<![a-z])pwd? | (?<=_)pass | kennwort | wachtwoord | mot\ de\ passe
  | contrase[ñn]a | \bsenha | palavra-passe | has[łl]o | lösenord | пароль | şifre(?:m|si)? | kata\ sandi
  | mật\ khẩu | पासवर्ड | كلمة\ (?:المرور|السر) | 密[码碼] | パスワード | 暗証番号
  | 비밀\ ?번호 | 비번 | 패스워드 | 암호
"""
_KEY = r"""
    (?:api|access|secret|private|license|account|encryption|signing)[\ _-]?key | secret | token | credentials?
  | 토큰 | 시크릿 | (?:api|인증|액세스)\ ?키 | 密钥
"""
_OF = "for|to|of|on|at|für|vom|zum|voor|pour|para|per|d[aeiou]|del|от|для"
_IS = "ist|lautet|war|c['’]est|est|es|era|é|è|är|to|jest|это|adalah|là|है|هي|[-–—]"

# Whatever stands in these places is a secret. Each rule keeps what leads up to it.
_SECRET_PLACES = [
    _rule(r"(?P<lead> :// [^\s:/@]{0,100}+ : ) (?![$<{]) [^\s/]{1,200} (?=@)"),
    _rule(r"(?P<lead> hooks\.slack\.com/services/ ) [A-Za-z0-9/]{20,}+"),
    _rule(rf"""(?i) (?P<lead> [?&] (?:[a-z-]{{1,20}}[_-]){{0,2}} (?:{_PASSWORD}|{_KEY}|sig|signature|auth) = )
        (?![$<{{]) [^\s&\#"')]++"""),
    _rule(r"(?i) (?P<lead> [?&]key= ) [a-z0-9_-]{12,}+"),
    _rule(r"""(?ia) (?P<lead> authorization ["']? :\ ? ["']? (?:bearer|basic|token)\ ) [\w.~+/=-]{6,}+"""),
    _rule(r"(?i) (?P<lead> \b bearer \ ) (?=[a-z._-]{0,40}\d|[a-z]{20}) [a-z0-9._~+/=-]{8,}+"),
    _rule(r"""(?i) (?P<lead> (?:\bssn|social\ security|주민\ ?(?:등록)?\ ?번호) [^\d\n.]{0,20}+ )
        (?: \d{6}\ ?\d{7} | \d{3}[\ -]?\d\d[\ -]?\d{4} ) (?!\d)"""),
]
_NUMBER = _rule(r"""(?i)
    (?P<other> (?:order|invoice|tracking|serial|주문|송장) (?:[\ :\#_"은는]|number|no\.?|id|is|번호){0,8} )?
    (?<![a-z\d_]) (?<!\d[.-])
    (?: (?!000|666|9) \d{3} - (?!00)\d\d - (?!0000)\d{4}                       # US social security
      | \d\d (?:0[1-9]|1[0-2]) (?:0[1-9]|[12]\d|3[01]) \ ?-\ ? [1-8]\d{6}      # Korean resident
      | (?!19|20) (?P<card> \d{14,19} | \d{4} (?P<gap>[\ .-])
          (?: \d{6} (?P=gap) \d{4,5} | \d{4} (?P=gap) \d{4} (?P=gap) \d{4} ) )
    ) (?![a-z\d_]|-\d)
""")
_ISSUED = _rule(r"""
    4\d{15} (?:\d{3})? | (?:5[0-8]|2[2-7]|35|6\d|94) \d{14} | 62\d{15,17} | 3[47]\d{13} | 3[068]\d{12}
""")

_BARE = rf"""[^\s"`“”«»{_CJK}]"""
_INTRODUCED = _rule(rf"""(?i)
    (?: (?P<password> {_PASSWORD} ) | (?: (?<![a-z]) | (?-i:(?<=[a-z])(?=[A-Z])) )
        (?: (?P<key> {_KEY} ) | (?P<pin> pin (?:\ code|\ number)? | cv[vc]2? | 핀\ ?번호 ) ) )
    (?= (?: ["'*]{{0,2}} [\ \t]{{0,20}} (?P<sign> => | := | ={{1,3}} | [:：] ) (?:\*\*\ )? [\ \t]{{0,20}}
          | (?: \ (?:{_OF}) (?:\ [^\s,;:=]{{1,40}} (?<![.?!]) ){{1,4}}? )??       # "for the staging db"
            (?: (?P<verb> \ is | \ was | ['’]s ) (?:\ now)? :? | \ (?:{_IS}) :? | : ) [ ]
          | (?P<particle> [은는이가을를はがを] | 是 | [为為] | [改设設][成为為]了? ) [:：、]? \ ?
          | \ (?: (?:changed\ |reset\ )? to | (?:от|для)\ \w{{1,30}} ) \  | \ | (?<=[{_CJK}]) )
        (?: (?P<quote> ["'`“‘«「] ) (?P<quoted> (?![\s),]) (?>(?:\\.|(?!(?P=quote))[^\n”’»」]){{1,200}}) )
            (?: (?P=quote) | [”’»」] )
          | (?P<bare> (?!') {_BARE}{{1,200}}+ ) ) )
""")
_REST = re.compile(f"{_BARE}*")
_STANDS_FOR_ONE = _rule(r"""
    \[secret\] | [<{\[(] | %[(sA-Z] | \$ (?: [{(] | [A-Z_\d]+$ | [A-Za-z_>-]+$ ) | [*&.…•]+ [A-Za-z_]*$
  | (?i: none | null | true | false | undefined | string | bytes | bool | text | your[_-].* | x{3,} ) $
  | \w+:// | [~.]{0,2}/[a-z.]+(?:/|$) | [\w.+-]+@[\w-]+\.[a-z.]{2,}$
""")
_NAME = r"(?: [a-z_][a-z\d_]*+ | [A-Za-z_]++ )"
_CODE = _rule(rf"""
    (?: {_NAME} (?:\??\.|::|->) )* {_NAME} [(\[<] | [A-Za-z_]+ \) | [a-z_][a-z\d_.]* [._] [A-Za-z_]{{1,20}} $
""")
_VARIABLE = _rule(r"[a-z]+[A-Z] | .*_ | (?i: .* (?:pass|pw|secret) )")
_MEASURE = _rule(r"(?i) \d{1,3} (?:[-+~]\d{0,3})? [a-z%-]{0,12} $ | (?:sha|aes|base|utf|rs|hs)-?\d{1,3} $")
_MADE_UP = _rule(r"\d | [@\#$%^&*+=!] | [a-z]{20} | (?=.*[A-Z]{2}) [A-Za-z]{20}")
_WORD = _rule(r"[^\W\d]+ (?:-[^\W\d]+)*")
_DESCRIBES = _rule(r"""(?i)
    (?:un|in|non) | .* (?:ed|en|ing|ly|[ai]ble|ive|ous|ful|less|al|[ae]nt|ic|[ao]ry|[ae]te|where|case) $
""")
_CLAUSE_END = _rule(rf"""[.,;)}}"'`{_CJK}] | [\ \t]{{0,20}} (?: $ | \n | (?:and|but|btw|so|if|for) \b )""")


def mask_secrets(text: str) -> str:
    """The text with every secret replaced by `[secret]`. Masking it again changes nothing."""
    text = _KNOWN_KEY.sub(MASK, _PRIVATE_KEY.sub(MASK, text))
    for place in _SECRET_PLACES:
        text = place.sub(rf"\g<lead>{MASK}", text)
    return mask_matches(_mask_introduced(_NUMBER.sub(_mask_number, text)), MASK)


def _mask_number(match: re.Match[str]) -> str:
    digits = [int(character) for character in match["card"] or "" if character.isdigit()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    if digits and (luhn % 10 or not _ISSUED.fullmatch("".join(map(str, digits)))):
        return match[0]
    # One number in ten passes the check by chance, so its label decides, unless it is grouped as on a card.
    return match[0] if match["other"] and not match["gap"] else (match["other"] or "") + MASK


def _mask_introduced(text: str) -> str:
    kept, done = [], 0
    for match in _INTRODUCED.finditer(text):
        start = match.start("quoted" if match["quoted"] else "bare")
        value = match["quoted"] or match["bare"].rstrip(_CLOSING_MARKS)
        if match.start() >= done and value and _is_secret(value, match):
            kept.append(text[done:start] + MASK)
            whole = match["quoted"] or _REST.findall(text, start, start + 10_000)[0].rstrip(_CLOSING_MARKS)
            done = start + len(whole)
    return "".join(kept) + text[done:]


def _is_secret(value: str, match: re.Match[str]) -> bool:
    name, sign = match[0], match["sign"]
    if match["pin"]:
        linked = sign or match["verb"] or match["particle"] or name.isupper()
        return bool(linked) and value.isdigit() and len(value) >= (3 if name[0] in "cC" else 4)
    if _STANDS_FOR_ONE.match(value):
        return False
    if match["quoted"] and (match["password"] or (sign and name != "token")):
        return True
    if (sign and _CODE.match(value)) or (_MEASURE.match(value) and not sign):
        return False
    if match["key"] and not any(map(str.isalpha, value)):  # A count of tokens, or a date.
        return value.isdigit() and len(value) >= 10
    if sign == "=" and name.isupper() and match.start("bare") == match.end() + 1:  # As in a .env file.
        return True
    if _MADE_UP.search(value.rstrip("!")):
        shortest = 4 if match["password"] else 6 if sign else 8 if match["verb"] or match["particle"] else 12
        return len(value) >= shortest
    return bool(match["password"]) and _is_a_chosen_word(value.rstrip("!"), match)


def _is_a_chosen_word(word: str, match: re.Match[str]) -> bool:
    """In "my password is swordfish" it ends the clause, is long enough, and has no adjective's affix."""
    ends_clause = match["bare"] != word or _CLAUSE_END.match(match.string, match.end("bare"))
    if not (ends_clause and _WORD.fullmatch(word)) or _DESCRIBES.match(word):
        return False
    if match["sign"]:
        return len(word) >= 4 and not _VARIABLE.match(word)
    return bool(match["verb"] or match["particle"]) and len(word) >= _SHORTEST_PASSWORD
