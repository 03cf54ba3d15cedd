"""Words that keep a conversation going and say nothing: greetings, thanks, assent, laughter."""

from memory.core.language.patterns import any_of, rule, words_of

_GREETING = any_of(
    "hi+, hey+, hello+, good (?:morning|afternoon|evening|night), (?:good)?bye, thanks, thank you"
)
_INTERJECTION = any_of("""
    ok+, okay, k, alright, yes+, yeah+, yep, yup, nope, nah, oh+, ah+, aw+, um+, uh+, hm+, wow+, ugh, oops,
    omg, lol+, (?:ha|he){2,9}, yay, well, so, and, anyways?, btw, by the way, actually, please, sorry,
    [ㄱ-ㅣ]++, 안녕(?:하세요)?, 네+, 넵, 예, 응+, 어+, 아+, 오+, 와+, 음+, 헐, 야, 참, 아니, 그래, 오케이,
    근데, 그런데, 그럼, 그리고, 혹시, 맞다
""")
# One that is missing here is stored as a remark, which costs only a row.
_PLEASANTRY = any_of("""
    no, sure, right, cool, nice, great, good, fine, awesome, perfect, exactly, of course, understood, noted,
    got it, i see, will do, you too, never ?mind, (?:that )?(?:makes sense|sounds good|helps), thx, cheers,
    no (?:problem|worries), a lot, (?:so|very) much, for (?:the|your) help, see you(?: later| soon)?, again,
    congrats, congratulations, (?:good|great|nice) (?:luck|job), absolutely, definitely, totally, agreed,
    (?:i )?appreciate it, sounds great, (?:good|nice) to (?:see|meet) you, take care, how have you been,
    there, how are you(?: doing)?, how is it going, what is up, (?:반가|고마)워요?, 좋은 아침, 잘 [자가]요?,
    (?:감사|미안|죄송)(?:해요?|합니다), (?:고맙|반갑|알겠|알았|괜찮|좋|맞)(?:[어아네]요?|습니다), 정말, 너무
""")

_PHRASE = rule(rf"(?: {_GREETING} | {_PLEASANTRY} | {_INTERJECTION} ) [ㄱ-ㅣ]* (?:\s|$)")
_GREETING_BY_NAME = rule(rf"{_GREETING} \s [a-z]+ $")
_OPENER = rf"""
    (?:hi|hey|hello|thanks) \s [a-z]+ (?=,) | (?:hi|hey) \s there | (?:no|right|cool|great) (?=,)
  | {_GREETING} | {_INTERJECTION} | also | but | wait | fyi | then | just | quick \s question
"""
_OPENING = rule(rf"\W* (?: (?:{_OPENER}) (?![-'\w]) \W++ (?=\w) ){{0,6}}")
_TRAILING = rule(rf"\s (?: {any_of('lol, haha, please, thanks, thank you, thx, btw, tho, though')} ) $")
_DECORATION = frozenset("ㅋㅎㅠㅜ")


def is_small_talk(normalised: str) -> bool:
    line = " ".join(words_of(normalised))
    position = 0
    while position < len(line) and not _GREETING_BY_NAME.match(line, position):
        phrase = _PHRASE.match(line, position)
        if phrase is None:
            return False
        position = phrase.end()
    return True


def gist(normalised: str) -> str:
    """The sentence without its "oh, by the way" and its closing marks, so rules can look at its ends."""
    opening = _OPENING.match(normalised)
    start, end = opening.end() if opening else 0, len(normalised)
    while end > start and (not normalised[end - 1].isalnum() or normalised[end - 1] in _DECORATION):
        end -= 1
    return _TRAILING.sub("", normalised[start:end]).rstrip(",")
