"""The grammar of asking, for sentences that may have no question mark. Every rule reads a `gist`."""

from memory.core.language.patterns import (
    EN_AUXILIARY,
    KO_PAST,
    KO_WILL,
    KO_WORD_END,
    KO_WORD_START,
    Cue,
    any_of,
    rule,
    syllables_ending_in,
)

EN_WH = any_of("what, which, who, whom, whose, where, when, why, how")

QUESTION_MARK = rule(r"^¿ | [?؟] [^\w?]{0,20} [ㄱ-ㅣ]{0,20} (?:lol|haha|thanks)? \W{0,20} $")

_PERSON = any_of("i, you, we, he, she, they, there, anyone, anybody, someone")
_DETERMINER = any_of("my, our, your, his, her, their, the")
_STARTS_CLAUSE = rf"(?:{_PERSON}|{_DETERMINER}|it|this|that|an?|people)\b"
_PREPOSITION = any_of("in, on, at, to, for, from, with, by, of, about, since, until")
_ADVERBIAL = rf"""(?: {_PREPOSITION} | {
    any_of('''
    today, yesterday, last, this, earlier, already, again, and, but, so, before, after, all, every
''')
} )\b"""

_EN_QUESTION = rule(rf"""
    (?:{_PREPOSITION}\s)?
    (?: {EN_WH} (?:\s(?:exactly|else|again|the\s(?:hell|heck)|on\searth))?
        (?: $ | \s (?:{EN_AUXILIARY}|to|about|not) \b )
        (?! \s (?:why|how\si|great|nice|fine|good\sbecause) \b )       # not "which is why"
      | (?:what|which|whose|who|how) \s (?!{_STARTS_CLAUSE})           # "what time", not "what I want"
        (?! (?:really\s)? (?:matters|counts|knew|knows$) | [a-z]+\s(?:me|us)\s(?:most\s)?(?:is|was)\b
          | (?:cool|nice|sweet|cute|lovely|fun|funny|sad|exciting|awesome)\b )
    )
  | (?:{EN_AUXILIARY}|may) \s (?:not\s)? {_PERSON} \b (?<!had\si) (?<!was\sthere)
  | (?: is | are | does ) \s (?!not\b|an?\b|[a-z]+ing\b) \w
  | (?: is | are | does | was | were | has | can | could | will | would | should ) \s (?:not\s)?
    (?: {_DETERMINER} | it | this | that ) \b
  | did \s (?!not\b|an?\b|some\b) (?:{_DETERMINER}\s)?+ \S+ \s (?!{_ADVERBIAL}) \w  # not "did my taxes today"
  | do \s {_DETERMINER} \s [a-z]+s \s (?!{_ADVERBIAL}) \w
  | any (?:thing)? \s (?! [^,]{{0,60}} \b (?:is|are|must|should|will|works|needs) \b )
  | (?:i\s)? (?:(?:am|was)\s)? (?: wonder(?:ing)? | forg[eo]t | (?:can|do)\snot\sremember
                                 | (?:want|need|would\slike)\sto\sknow ) \s (?:{EN_WH}|if|whether) \b
  | remember \s (?:{EN_WH}|if) \b
""")
_EN_ECHO = rule(r"\b (?:is|was|are|live|work|called) \s (?:what|where|when|who) (?:\sagain)? $")

_OTHER_QUESTION = Cue(
    """
        ^(?:wo|wer|wann|warum|welche[rsn]?|wie (?!ich)\\w+|was (?:ist|sind)|où|quel(?:le)?s?|combien|est-ce),
        ^(?:d[óo]nde|cu[áa]l|cuándo|cuánt[oa]s?|qué|cómo|quién|onde|qual|dove)
    """,
    """(?:哪|什么|谁|多少|几[点岁号]|怎么)(?!.{0,9}[都也]), [吗呢]$,
    (?:どこ|いつ|だれ|誰|何(?=[がをの時]))(?![かもで]), [すの]か$""",
)

_EN_REQUEST = rule(rf"""
    (?: {
    any_of('''
            (?:tell|show|give|help|find|get|teach|walk) (?:me|us), suggest, recommend, explain, describe,
            summari[sz]e, recap, compare, translate, calculate, define, search, look up, recall, list,
            (?:write|draft|make|plan|pick|name|find) (?:me|us|an?|some|something), let me know
        ''')
} \b (?! \s (?:is|was|are|of|has)\b | : )
      | remind \s me (?: $ | \s (?:{EN_WH}|of|again|if) \b ) )
""")

# "누구나", "뭐든", "얼마 전" and "몇 년째" are built on question words, but ask nothing.
_KO_WH = rule(rf"""
    (?: 뭐 | 뭘 | 뭔(?!가) | 뭡 | 무엇 | 무슨 | 어디 | 어딨 | 어딜 | 어딘(?!가) | 어때 | 어땠
      | 언제 | 언젠(?!가) | 누구 | 얼마나 | 얼마 (?! \s? [전안후뒤간] )
      | {KO_WORD_START} (?: 누가 | 누굴 | 누군(?!가) | 왜(?!냐|곡) | 어떻게 | 어떤 | 어느 | 머(?=[야였지임]) )
      | (?<!몇) (?: 몇(?!몇) | 며칠 ) (?! \s? [가-힣]{{0,2}} \s? (?:전|째|동안|(?<!시)간|뒤|후|안|만에) ) )
    (?! (?:에|에서|서|에게|한테|를)? (?: 나{KO_WORD_END} | 든 | 라도 | 도{KO_WORD_END} | 보다 )
      | \s? (?: 정도 | 날{KO_WORD_END} | 새{KO_WORD_END} ) | \s (?: 그냥 | 그래도 | 암튼 | 어쨌든 ) )
""")
_KO_WHETHER = rf"(?: [는은인던건] | {KO_WILL} ) 지"
_KO_CLAUSE_END = rule(rf"""
    (?: 지만 | [는은인한]데 | 더니 | [어아해]도 | 든지? | 냐면 | (?<!며칠) {_KO_WHETHER} [는도]? ) ,? \s
""")
_KO_ASKING_END = rule(rf"""
    (?: {syllables_ending_in("ㅂ")}니까 | {KO_WILL}까 | 냐 | [는은던한건]가 | (?<!\s)인가 | [는인]지
      | (?: {KO_PAST} | [있없맞겠] | (?<!\s) [하되우] ) [나니]
      | (?<=[가-힣]) (?<![만어각안겁화끝떠]) 나(?=요)                # not "만나요" or "일어나요"
      | 맞[지죠] | [다라]고 \s? (?:말)? 했었?[지죠] | 기억\s?나
      | (?: {_KO_WHETHER} | 거 ) \s? (?: 알아 | 아니 | 아세요 | 기억\s?(?:해|하세요) )
    ) 요? $
""")
_KO_TELLING_END = rule(r"(?: 다 | 네 | 거든 | 잖아 | 구나 | 겠어 | 몰라 | 싶어 | 좋아함 | 자 ) 요? $")
_KO_BARE_TOPIC = rule(r"(?:내가?|제가?|나의|우리) \s [가-힣\s]{1,20} (?<![하되있없]) [은는] 요? $")
_KO_PLEASE = any_of("줘, 줘봐, 주세요, 주라, 줄래, 주실래, 주십시오, 주겠어, 주셈, 줄 수 있어")
_KO_REQUEST = rule(rf"""
    (?: [려해여아어워라써봐와춰짜내] \s? {_KO_PLEASE}
      | (?:말해|알려|맞춰|찾아|설명해|정리해|추천해) \s? (?:봐|보세요)
      | (?:추천|요약|설명) (?:\s?좀|\s?부탁[가-힣]{{0,4}}|해)? | 궁금(?:해|합니다|함|한데)
    ) 요? $
""")

_WOULD_YOU = "^(?:(?:can|could|will|would) you )?(?:please )?"
_REMEMBER = Cue(
    english=rf"""
        {_WOULD_YOU}(?:remember|memori[sz]e)(?! (?:{EN_WH}|if|anything)\b)(?=.),
        ^(?:please )?(?:do not|never) forget, keep in mind, bear in mind, ^(?:make a |take )?note(?: that|:),
        for (?:future reference|the record), (?:want|need|like) you to remember, remember (?:this|that|it)$
    """,
    korean="""
        (?:기억|메모|저장|기록)(?: 좀)? 해 (?:줘|주세|주라|줄래|주실|둬|두세|놔|놓), 기억하세요, 기억해라,
        기억할 것, ^기억해[:,], (?:꼭|는 거|다는 것) 기억해$, 잊지 (?:마|말), 까먹지 마, 알아 (?:둬|두세),
        명심
    """,
)
# "Can you remember my name?" tests the memory; it takes a clause to add to it.
_RECALL_TEST = rule(
    r"(?:can|could) \s you \s remember \s (?!that\s|this\b|to\s|i\s|we\s) (?!.{0,80}\s(?:is|are)\s)"
)

_ANSWERING = any_of("answer, reply, respond, speak, talk, write, explain")
STANDING_INSTRUCTION = Cue(
    english=rf"""
        ^(?:always|never) (?!mind|been|had|have|wanted|[a-z]+ed\b)[a-z]+, from now on, going forward,
        (?:{_WOULD_YOU}|^you can )(?:call|refer to) me(?! (?:at|on|back|later|tomorrow|when)\b),
        {_WOULD_YOU}{_ANSWERING}(?: to me| only)? (?:in|briefly|concisely|casually|formally),
        {_WOULD_YOU}(?:always|stop [a-z]+ing), ^be (?:more )?(?:brief|concise|direct|polite),
        ^keep (?:it|(?:your |the )?(?:answers|replies|responses)), ^no (?:more )?emojis?,
        ^do not (?:ever )?(?:use|call|mention|suggest|recommend|add|include|give|send|ask|say)
    """,
    korean=r"""
        (?:앞으로는|이제부터|지금부터|다음부터|항상|매번|언제나).{0,60}(?:줘|주세요|줄래|주라|하세요)요?$,
        앞으로.{0,40}[게로만고] [가-힣]{1,5}\s?(?:줘|주세요|줄래|해|하세요)요?$,
        앞으로.{0,40}(?:써|해)\s?(?:줘|주세요)$, (?:라고|으?로) 불러,
        (?:반말|존댓말|존대)로?\s?(?:해|써|하세|말해), 지 (?:마|마세요|말아\s?줘|말아 주세요)$,
        (?:짧게|간단히|간결하게|자세히|한국어로|영어로|한글로)만? (?:답|대답|답변),
        (?:답변|대답|답)은.{0,30}(?:줘|주세요)$
    """,
)


_REMINISCENCE = rule(r"remember \s (?:my|our|the|me) \b")
_PROPOSAL = rule(
    r"let \s us \s (?!play|pretend|role|say|suppose|imagine|assume|do\s) | how \s about \s we \b"
)

# A statement set off from the question, or handed over in a "that" clause.
_ASIDE = Cue(
    english=r"""
        \w+(?:[,;:]|\s[-–—]) (?:(?:which|where|since|because|as|and|but|so|now that) )?(?:i|we|my|our),
        \w+,\swhich (?:is|was|are),
        ^(?:since|because|given|considering|now that)(?= (?:that )?(?:i|we|my|our)\b), remind me (?:that|to),
        did you know (?:that|i|we|my),
        (?:did|have) i (?:tell you|told you|mention|mentioned) (?:that|i|we|my)
    """,
    korean="[다라]는 (?:거|걸|것)(?! 기억), 로 (?:바꿔|변경해|수정해|고쳐), [는인]데,?\\s",
)
_ASKS_FOR_HELP = Cue("(?:can|could|would|will|do) you, should (?:i|we), any (?:tips|ideas|advice)", "추천")
_TESTS_MEMORY = rule(rf"""
    \b (?: tell\sme | remind\sme | remember | recall | know | check | confirm | show\sme | list | look\sup )
    \s (?: {EN_WH} | if | whether | that | my | our | about | of | the | all | i | we ) \b
""")
_OWN = rule(r"\b (?: i | we | my | our ) \b (?<!should\si) (?<!should\swe) (?P<becomes> .{1,60} \s to \s )?")
_LONG_QUESTION = 14  # Words. Few people ask for help at such length without saying something.


def asks_to_remember(gist: str) -> bool:
    return _REMEMBER.found_in(gist) and not _RECALL_TEST.match(gist)


def is_instruction(gist: str, *, marked: bool) -> bool:
    """Whether it is to be kept although it may look like a question. `marked` means a question mark."""
    if marked and _REMINISCENCE.match(gist):
        return False
    if asks_to_remember(gist) or (_PROPOSAL.match(gist) and not marked):
        return True
    # "Can you always answer in Korean?" instructs; "what do I use from now on?" asks.
    asks = is_question(gist) and not gist.startswith(("can you", "could you"))
    return STANDING_INSTRUCTION.found_in(gist) and not (asks or (marked and gist.endswith(("불러", "해"))))


def also_tells(question: str, *, specific: bool) -> bool:
    if question.startswith("if "):
        return False
    if _ASIDE.found_in(question):
        return True
    if not _ASKS_FOR_HELP.found_in(question) or _TESTS_MEMORY.search(question):
        return False
    own = _OWN.search(question)
    return len(question.split()) >= _LONG_QUESTION or (own is not None and (specific or bool(own["becomes"])))


def is_request(gist: str) -> bool:
    return bool(_EN_REQUEST.match(gist) or (not gist.isascii() and _KO_REQUEST.search(gist)))


def is_question(gist: str) -> bool:
    if _EN_QUESTION.match(gist) or _EN_ECHO.search(gist) or _OTHER_QUESTION.found_in(gist):
        return True
    if gist.isascii():
        return False
    if _KO_ASKING_END.search(gist) or _KO_BARE_TOPIC.match(gist):
        return True
    # Korean asks in its last clause: a question word in an earlier one is embedded or indefinite.
    last_clause = _KO_CLAUSE_END.split(gist)[-1]
    return bool(_KO_WH.search(last_clause)) and not _KO_TELLING_END.search(last_clause)
