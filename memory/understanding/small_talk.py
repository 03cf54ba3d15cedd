"""Words that keep a conversation going and say nothing: greetings, thanks, assent, laughter."""

from memory.core.language.patterns import any_of, rule, words_of

_GREETING = any_of("""
    hi+, hey+, hello+, hiya, howdy, yo, good (?:morning|afternoon|evening|night), bye+, goodbye, thanks,
    thank you, congrats, congratulations
""")
_INTERJECTION = any_of("""
    ok+, okay, k+, alright, all right, yes+, yeah+, yep, yup, yea, nope, nah, oh+, ah+, aw+, ooh+, um+, uh+,
    hm+, mm+, huh, wow+, whoa, ugh, oops, omg, lol+, lmf?ao, rofl, a?(?:ha){2,9}h?, ha, (?:he){2,9}, heh,
    yay, well, so, and, anyways?, btw, by the way, actually, please, sorry
""")
_PLEASANTRY = any_of("""
    no, sure, right, cool, nice, great, good, fine, awesome, perfect, amazing, excellent, sweet, neat, true,
    interesting, exactly, indeed, totally, absolutely, definitely, of course, really, agreed, understood,
    noted, got it, gotcha, i see, i know, will do, me too, same, you too, fair enough, never ?mind, nvm,
    (?:that )?makes sense, (?:that )?sounds (?:good|great|fine), no (?:problem|worries|way), np, my bad,
    thx, ty, tysm, cheers, many thanks, (?:thanks|thank you) (?:a (?:lot|ton|bunch)|(?:so|very) much|again),
    for (?:that|everything|(?:the|your) help|helping|asking|sharing), (?:i |much )?appreciated?(?: it)?,
    (?:you are )?welcome, (?:that|this) (?:helps|helped|works), (?:good|great|nice) (?:job|work|one),
    well done, good luck, morning, night, gm, gn, cya, see (?:you|ya)(?: later| soon| tomorrow| around)?,
    later, take care, (?:talk|catch)(?: to)?(?: you)? (?:soon|later), ttyl, brb, long time no see, sup,
    have an? (?:good|great|nice) (?:day|one|night|weekend), (?:nice|good|great) to (?:meet|see) you,
    how are (?:you|things)(?: doing)?(?: today)?, how have you been, how is it going, what is up,
    again, then, there, everyone, all, guys, man, dude, mate, buddy, xd, d, p
""")
_KO_INTERJECTION = any_of("""
    [ㄱ-ㅣ]++, 안녕(?:하세요|하십니까)?, 하이, 헬로, 네+, 넵, 넹, 예, 응+, 웅, 어+, 아+, 오+, 와+, 우와, 음+,
    흠+, 헐, 아하, 앗, 야, 참, 아니, 그래, 오케이, 오키, 근데, 그런데, 그럼, 그리고, 혹시, 저기요?, 맞다
""")
_KO_PLEASANTRY = any_of("""
    안녕히 (?:가|계|주무)세요, 반가워요?, 반갑(?:다|습니다), 고마워[요용]?, 고맙(?:다|습니다),
    감사(?:합니다|해요?|드려요|드립니다|요)?, 땡큐, 알겠(?:어요?|습니다|다|음), 알았(?:어요?|다|음), 좋아요?,
    좋(?:네요?|다|습니다), 그래요, 그렇(?:구나|군요?|네요?|지|죠), 맞(?:아요?|네요?|습니다),
    아니(?:요|야|에요), 아뇨, 괜찮(?:아요?|습니다), 미안(?:해요?|합니다)?, 죄송(?:해요|합니다), 대박, 굿,
    최고, 수고(?:해요?|했어요?|하세요|하셨(?:어요|습니다))?,
    잘 (?:자요?|가요?|있어|지내요?|지냈어요?|부탁(?:해요?|드려요|드립니다)),
    좋은 (?:아침|하루)(?:이에요|입니다|이야| 보내(?:세요)?| 되세요)?,
    (?:또|내일|다음에|나중에|이따) (?:봐요?|보자|봬요), 바이, 오랜만(?:이야|이에요|입니다)?,
    [하히헤호흐]{2,9}, 화이팅, 파이팅, 정말, 진짜, 너무, 완전, 그러게요?, 그치, 도와줘서, 알려줘서
""")

_PHRASE = rule(rf"""
    (?: {_PLEASANTRY} | {_GREETING} | {_INTERJECTION} | {_KO_PLEASANTRY} | {_KO_INTERJECTION} )
    [ㄱ-ㅣ]* (?:\s|$)
""")
_GREETING_BY_NAME = rule(rf"{_GREETING} \s [a-z]+ $")
_OPENER = rf"""
    (?:hi|hey|hello|thanks) \s [a-z]+ (?=,) | (?:hi|hey) \s there | (?:no|right|cool|great) (?=,)
  | {_GREETING} | {_INTERJECTION} | {_KO_INTERJECTION} | also | but | wait | fyi | then | just
  | quick \s question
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
