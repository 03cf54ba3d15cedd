"""The grammar of asking, for sentences that may have no question mark. Every rule reads a `gist`."""

from memory.core.language.patterns import EN_AUXILIARY, KO_PAST, KO_WILL, Cue, any_of, rule

EN_WH = any_of("what, which, who, whom, whose, where, when, why, how")

QUESTION_MARK = rule(r"^¿ | [?؟] [^\w?]{0,20} [ㄱ-ㅣ]{0,20} (?:lol|haha|thanks)? \W{0,20} $")

_PERSON = any_of("i, you, we, he, she, they, there, anyone, anybody, someone")
_DETERMINER = any_of("my, our, your, his, her, their, the")
_PREPOSITION = any_of("in, on, at, to, for, from, with, by, of, about, since, until")
_ADVERBIAL = rf"(?: {_PREPOSITION} | today | yesterday | last | this | already | again | and | but ) \b"
_EN_QUESTION = rule(rf"""
    (?:{_PREPOSITION}\s)?
    (?: {EN_WH} (?:\s(?:exactly|else))? (?: $ | \s (?:{EN_AUXILIARY}|to|about|not) \b (?!\swhy|\show\si) )
      | (?:what|which|whose|who|how) \s (?! (?:{_PERSON}|{_DETERMINER}|it|this|that|an?)\b )
        (?! .{{0,40}} \s is \s (?:that|to)\b ) )               # not "what I want", or "what matters is to"
  | (?:{EN_AUXILIARY}|may) \s (?:not\s)? {_PERSON} \b (?<!had\si) (?<!was\sthere)
  | (?: is | are | does ) \s (?!not\b|an?\b|[a-z]+ing\b) \w
  | (?: was | were | has | can | could | will | would | should ) \s (?: {_DETERMINER} | it | this | that ) \b
  | did \s (?!not\b|an?\b|some\b) (?>{_DETERMINER}\s|) \S+ \s (?!{_ADVERBIAL}) \w  # not "did my taxes today"
  | any (?:thing)? \s (?! [^,]{{0,60}} \b (?:is|are|must|should|will|works|needs) \b )
  | (?:i\s)? (?: wonder | forg[eo]t | (?:(?:can|do)\snot\s)?remember ) \s (?:{EN_WH}|if|whether) \b
  | .{{0,80}} \s (?:is|was|are) \s (?:what|where|when|who) $
""")
_OTHER_QUESTION = Cue(
    """
        ^(?:wo|wer|wann|warum|welche[rsn]?|wie (?!ich)\\w+|was (?:ist|sind)|où|quel(?:le)?s?|combien|est-ce),
        ^(?:d[óo]nde|cu[áa]l|cuándo|cuánt[oa]s?|qué|cómo|quién|onde|qual|dove)
    """,
    """(?:哪|什么|谁|多少|几[点岁号]|怎么)(?!.{0,9}[都也]), [吗呢]$,
    (?:どこ|いつ|だれ|誰|何(?=[がをの時]))(?![かもで]), [すの]か$""",
)

_ASKING_VERB = any_of("""
    (?:tell|show|give|help|find) (?:me|us), suggest, recommend, explain, describe, summari[sz]e, list,
    (?:write|draft|make|plan|pick|find) (?:me|us|an?|some), remind me(?=$| (?:wh[a-z]+|how|of|if)\\b)
""")
_EN_REQUEST = rule(rf"{_ASKING_VERB} \b (?! \s (?:is|was|are|has)\b | (?<!me) \s of\b | : )")

# "누구나", "뭐든", "얼마 전" and "몇 년째" are built on question words, but ask nothing.
_KO_WH = rule(r"""
    (?: 뭐 | 뭘 | 뭔(?!가) | 무엇 | 무슨 | 어[디딨때땠] | 언제 | 누구 | 얼마 (?! \s? [전안후뒤간] )
      | \b (?: 누가 | 왜(?!냐|곡) | 어떻게 | 어떤 | 어느 )
      | \b (?: 몇(?!몇) | 며칠 ) (?! \s? [가-힣]{0,2} \s? (?:전|째|동안|(?<!시)간|뒤|후|안|만에) ) )
    (?! (?:에|에서|서)? (?: [나도]\b | 든 | 라도 | 보다 ) | \s? (?: 정도 | 날\b | 그냥 ) )
""")
_KO_WHETHER = rf"(?: [는은인던건] | {KO_WILL} ) 지"
_KO_CLAUSE_END = rule(rf"(?: 지만 | [는은인한]데 | 더니 | [어아해]도 | 든지? | {_KO_WHETHER}[는도]? ),?\s")
_KO_ASKING_END = rule(rf"""
    (?: [습입합됩]니까 | {KO_WILL}까 | 냐 | [는은던한건]가 | (?<!\s)인가 | [는인]지 | 맞[지죠] | 기억\s?나
      | (?: {KO_PAST} | [있없맞겠] | (?<!\s) [하되] ) [나니] | {_KO_WHETHER} \s? (?:알아|아세요) ) 요? $
  | ^ (?:내가?|제가?|나의|우리) \s [가-힣\s]{{1,20}} (?<![하되있없]) [은는] 요? $   # "내 혈액형은"
""")
_KO_TELLING_END = rule(r"(?: 다 | 네 | 거든 | 잖아 | 구나 | 겠어 | 몰라 | 싶어 | 좋아함 | 자 ) 요? $")
_KO_REQUEST = rule(r"""
    (?: [려해여아어워라써봐와춰짜내] \s? (?:줘|주세요|줄래|주실래|줄\s?수\s?있어) | (?:말해|알려|찾아)\s?봐
      | (?:추천|요약|설명) (?:\s?좀|해)? | 궁금(?:해|합니다) ) 요? $
""")

_WOULD_YOU = "^(?:(?:can|could|will|would) you )?(?:please )?"
# "Can you remember my name?" tests the memory; it takes a clause to add to it.
_REMEMBER = Cue(
    rf"""^(?:please )?(?:remember|memori[sz]e)(?! (?:{EN_WH}|if)\b)(?=.), ^(?:please )?do not forget,
    {_WOULD_YOU}remember(?= (?:that|this|to|i|we)\b| (?!{EN_WH}).{{1,80}} (?:is|are) ), (?:keep|bear) in mind,
    ^(?:make a )?note(?: that|:), (?:want|need|like) you to remember, remember (?:this|that|it)$""",
    "(?:기억|메모|저장|기록)(?: 좀)? 해 [줘주줄둬두놔], 기억하세요, 꼭 기억해$, 잊지 [마말], 명심",
)
STANDING_INSTRUCTION = Cue(
    english=rf"""
        {_WOULD_YOU}(?:always|never) (?!mind|been|had|have|[a-z]+ed\b)[a-z]+, from now on, going forward,
        (?:{_WOULD_YOU}|^you can )call me(?! (?:at|on|back|later|tomorrow|when)\b), ^keep (?:your )?answers,
        {_WOULD_YOU}(?:answer|reply|respond|speak) (?:in|[a-z]+ly), ^do not (?:use|call|mention|suggest)
    """,
    korean=r"""
        (?:앞으로는|이제부터|다음부터|항상).{0,60}(?:줘|주세요)$, (?:[게로]|간단히)만? (?:답|대답|답변)해,
        (?:라고|으?로) 불러 [줘주], (?:반말|존댓말)로? [해써], 지 (?:마|마세요|말아 줘|말아 주세요)$
    """,
)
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
    return _REMEMBER.found_in(gist)


def is_instruction(gist: str, *, marked: bool) -> bool:
    """Whether it is to be kept although it may look like a question. `marked` means a question mark."""
    if marked and gist.startswith(("remember my", "remember our", "remember the")):
        return False
    if asks_to_remember(gist) or (_PROPOSAL.match(gist) and not marked):
        return True
    # "Can you always answer in Korean?" instructs; "what do I use from now on?" asks.
    asks = is_question(gist) and not gist.startswith(("can you", "could you"))
    return STANDING_INSTRUCTION.found_in(gist) and not asks


def also_tells(question: str, *, specific: bool) -> bool:
    if question.startswith("if "):
        return False
    if _ASIDE.found_in(question):
        return True
    if not _ASKS_FOR_HELP.found_in(question) or _TESTS_MEMORY.search(question):
        return False
    own, gives_address = _OWN.search(question), "@" in question
    return (
        len(question.split()) >= _LONG_QUESTION
        or gives_address
        or (own is not None and (specific or bool(own["becomes"])))
    )


def is_request(gist: str) -> bool:
    return bool(_EN_REQUEST.match(gist) or _KO_REQUEST.search(gist))


def is_question(gist: str) -> bool:
    if _EN_QUESTION.match(gist) or _OTHER_QUESTION.found_in(gist) or _KO_ASKING_END.search(gist):
        return True
    # Korean asks in its last clause: a question word in an earlier one is embedded or indefinite.
    last_clause = _KO_CLAUSE_END.split(gist)[-1]
    return bool(_KO_WH.search(last_clause)) and not _KO_TELLING_END.search(last_clause)
