"""The few words with which a language marks a request, a correction, a supposition or a change.

They are closed classes, which is why rules can read them. English and Korean are covered, and the commonest
forms of German, French, Spanish, Portuguese, Italian, Chinese and Japanese.
"""

from memory.core.language.patterns import KO_WORD_END, KO_WORD_START, Cue, any_of, rule

_ASKING_YOU = any_of("(?:can|could|would|will) you, i (?:want|need|would like) you to, you can, now, just")
_KO_PLEASE = any_of("줘요?, 주세요, 줄래요?, 주라, 주실래요, 주시겠어요, 줄 수 있어요?, 라")
_FORGET_IT = any_of(
    "vergiss(?! nicht), oubliez?, olvida(?:te)?, olvídate, dimentica, esque[çc][ae], 请?忘[掉记]"
)
# Each reads a gist, and its `target` is what to forget.
FORGET = [
    rule(rf"(?:(?:{_ASKING_YOU}|please|bitte|por\sfavor),?\s){{0,3}} {request}")
    for request in (
        rf"(?: (?:forget(?!\sto\b) | stop\sremembering) \b | {_FORGET_IT} ) (?P<target>.*)",
        r"(?:delete|erase|remove|wipe|clear) (?P<target>\s.{1,200}) \s from \s (?:\w+\s)? memor(?:y|ies)$",
        r"(?:delete|erase) (?P<target> (?:\smy (?:\s\S+){1,2}$) | \s(?:what|everything)\s(?:i|you)\s.* )",
        rf"(?P<target>.*?) (?:기억에서\s)? (?:잊어\s?(?:버려)?|지워|삭제해) \s? {_KO_PLEASE} $",
        r"(?P<target> (?:그[거건]|방금) .{0,20}? | ) 잊어(?:버려)? $",
        r"(?: 请?把 | (?=.*忘れて) ) (?P<target>.*?) (?: 忘[掉了记]吧? | 忘れて(?:ください)? ) $",
    )
]
# What is left of a target that only points back, as in "forget what I just told you".
_POINTING = """
    said say told mentioned last previous message one thing earlier ever bit part das es ça cela eso lo isso
    그거 그건 그것 그걸 이거 이건 방금 아까 말 말은 말한 말했던 얘기 내용 这个 那个 それ それは それを
"""
POINTING = frozenset(_POINTING.split())
_KEEP = any_of("save, store, remember, record, log, keep, memori[sz]e, retain, note, write")
_THIS = r"(?:(?:any of )?(?:this|that|it)(?: down| one| part| bit)?|the following|what [a-z ]{1,30})"
_NOT = any_of("""
    (?<!i )(?<!we )(?<!they )(?:do not|never), not (?:want|like) you to, you (?:did|would|should|must) not,
    (?:could|can) you not, no need to, you not to
""")
DO_NOT_KEEP = Cue(
    english=rf"""
        {_NOT} {_KEEP} {_THIS}(?=$|\s?[^\w\s]| (?:but|please|anywhere|though|i|my|in (?:your )?memory)\b),
        {_NOT} (?:save|store|remember|record|log) (?:my|anything), off the record,
        without (?:saving|storing) it, (?:speicher|merk)e? (?:dir )?(?:das|es|dies)(?: bitte)? nicht,
        nicht speichern, no (?:lo )?guardes, (?:enregistre|retiens|mémorise)z? pas, não (?:salve|guarde),
        non salvare
    """,
    korean="""
        (?:저장|기억|기록)[은는]? 하지(?:는)? [마말][가-힣]*, (?:저장|기억|기록) 안 (?:해도|했으면),
        기록에 남기지 [마말],
        오프 더 레코드, (?:不要|别|请勿)(?:保存|记住|记录), (?:保存|記録)しないで, 覚えないで
    """,
)

_WRONG = any_of(r"""
    (?:no|nein|non)\W{1,3}(?:wait|warte|attends|espera|sorry|actually), (?:wait|sorry|actually)\W{1,3}no,
    i meant, (?:sorry|no|oops)\W{1,3}i mean, correction, make (?:that|it), (?:scratch|strike) that, or rather,
    my (?:mistake|bad), that is (?:wrong|not right), i misspoke,
    아니다, 아 아니, 아니 아니, 아니 잠깐만?, 정정, 잘못 말했[가-힣]{1,2}
""")
CORRECTION = rule(rf"(?i) (?<!\w) {_WRONG} (?!\w) | 不对 | 说错了 | 間違えた")
# These open a correction only when a value follows.
MILD_CORRECTION = Cue(
    "^(?:oh,? )?(?:no|nope|actually|sorry|oops|whoops|wait|i mean), ^not", "^아[니냐], ^아 맞다"
)

_WOULD = any_of("would, could, might, will, were, würde, wäre, hätte")
SUPPOSING = Cue(
    english=rf"""
        ^(?:what )?if(?! you\b)(?= .{{0,200}}\b{_WOULD}\b| (?:only|\w+ (?:[a-z]+ed|had|was|won))\b),
        (?<=would ).{{1,80}} if (?:i|we) (?:[a-z]+ed|had|was|were|could|won),
        ^(?:i )?wish(?! (?:you|to|me)\b), ^(?:let us )?(?:suppose|imagine|assume), ^let us say, ^say i,
        hypothetically, ^wenn .{{0,80}}{_WOULD}, ^si (?:j'|je |yo )?\w+(?:ais|[ie]ra), ^ojalá
    """,
    korean=r"^만[약일], (?:다|이라)면\b, 면 좋(?:겠|을 텐데), 고 (?:가정|치자), ^(?:如果|假如|要是|もし)",
)
# What follows it in the message is part of the game.
PRETENDING = Cue(
    english="""
        ^(?:let us |can we |(?:i want|we are going) to )?(?:play a (?:[a-z]+ )?game|pretend|role-? ?play),
        ^let us do (?:a|some) role-? ?play, ^(?:in|for) (?:this|the|my|our) (?:story|role-? ?play),
        ^in this game
    """,
    korean="(?:게임|놀이|역할극|상황극|롤플레이|척)[을를]?(?: 하나)? (?:하자|해 보자), 假装",
)
QUOTATION = rule(r""" ["“„«「] [^"“”„«»「」]{3,400} ["”“»」] | (?<!\w) ['‘] .{3,400}? ['’] (?!\w) """)
SAYING = Cue(
    "(?<!i )(?:said|says|told|tells|wrote|writes|texted|replied|asked|goes|sagte|dit|dijo), according to",
    "(?:라고|하고) (?:[했하말그]|썼), 说, 言[っい]",
)

LEANS_BACK = Cue(
    english=r"""
        ^(?:oh,? )?(?:and|but|or|plus|because|cause|which|otherwise|both|same)(?! (?:i|we|my|our)\b),
        ^(?:\S+ ){0,2}(?:he|she|they|his|her|their), ^(?:i|we) (?:\S+ ){1,2}(?:him|her|them|it|there)(?=\W|$),
        ^(?:\S+ )?(?:it|that|those)(?= (?:is|was|are|were|[a-z]+s|[a-z]+ed)\b)(?! is (?:rain|snow)),
        ^the reason, ^(?:please )?remember (?:this|that)(?=\W*$),
        ^(?!i |we |my |our )(?:\S+ ){1,4}(?:too|as well)(?=\W*$), ^(?:oh,? )?also(?=(?: \S+){1,3}$)
    """,
    korean=rf"""
        ^(?:아 )?(?:그래서|그리고|하지만|왜냐|대신|이유는|이름은|나이는|둘 다),
        때문(?:이야|이다|입니다|이에요)\W?$,
        {KO_WORD_START}(?:그거|그건|그게|그걸|그것|거기|거긴|그때|그날|걔|그분|그녀|그는), ^[他她它], ^还有,
        ^(?:아 )?(?!나도|저도)[가-힣]+도요?(?: [가-힣]+)?\W*$
    """,
)
ADDING = Cue(
    "also, too(?=\\W*$), as well, another, second, in addition, on the side, auch, aussi, también",
    f"[가-힣](?<![래어아해라])도요?{KO_WORD_END}, {KO_WORD_START}또{KO_WORD_END}, 也, 还",
)
# Adverbs of the present, and the verbs of starting, stopping and exchanging.
CHANGING = Cue(
    english="""
        now, nowadays, these days, no longer, any ?more, instead, new, became, started, joined, stopped, quit,
        left, gave up, cancell?ed, sold, changed, moved, switched, swapped,
        re(?:placed|named|located|scheduled), pushed, postponed, (?:up|down)(?:dated|graded), (?:up|down) to,
        went (?:up|down), raised, rose, cut, dropped, [a-z]{2}creased, promoted, jetzt, (?:um)?gezogen,
        gewechselt, maintenant, déménagé, changé, ahora, mudé, cambié
    """,
    korean="""
        이제, 지금은, 요즘은, 더 이상, 새로, 바[꿨뀌뀐꾸], 변경, 옮[겼겨], 이사, 이직, 올[랐라렸], 내렸,
        미[뤘뤄], 그만, 끊었, 됐, 现在, [换改搬], 変え, 引っ越
    """,
)
