"""The words that label a sentence with its kind and worth. Every cue expects the sentence's `gist`."""

from memory.core.language.patterns import EN_AUXILIARY, EN_PAST, KO_WILL, KO_WORD_END, KO_WORD_START, Cue

_VERY = "(?:(?:so|really|very|pretty|quite|too|just|a bit|still|not) ){0,3}"

FIRST_PERSON = Cue(
    "i(?![./]), me, my, mine, myself, we, our, ours, (?<!the )us(?!-), ich, meine?, je, j'\\w+, yo, soy",
    f"""
        {KO_WORD_START}(?:나|저|우리|저희)(?:는|도|의|를|가|랑|한테|에게)?{KO_WORD_END},
        {KO_WORD_START}(?:난|^전|내가?|제가?|울|우린){KO_WORD_END}, 我, 私
    """,
)

DECISION = Cue(
    """decided, decision(?::| is| was), agreed (?:to|on|that), settled on, (?:^|we |i )chose,
    let us (?:go with|use|stick|switch|keep|drop), (?:^|we are |we will )go(?:ing)? with, we will use""",
    "기로 (?:했|함|하였|하자|해), 결정(?:[했함됐됨:]|$), 정했, 확정, 합의했, 로 (?:하자|가자|합시다|할게)",
)
_LIKE = "(?:(?:would )?prefer|like|love|enjoy|hate|dislike|avoid)"
PREFERENCE = Cue(
    english=rf"""
        (?:^|i |we )(?:(?:really|also|just|do|not) ){{0,2}}{_LIKE}(?= (?!(?:it|that|this|you|your|how)\b)),
        (?:^|i )(?:do not|can not|never) (?:eat|drink|stand), i would rather, {_LIKE} it when,
        my (?:[a-z-]+ )?(?:favourite|preferred|preference), (?:^|i am )(?:not )?an? (?:big )?fan of
    """,
    korean="""좋아(?:해|함|한다|합니다|하[는고]), 싫[어다음], 선호, 취향, 팬이,
    [안못] (?:먹[어음습]|마[셔심십]), (?:[이가게]|더|제일) 좋[아다음습]""",
)
SOMEONE_ELSE = Cue("^(?:he|she|they)", "(?:엄마|아빠|동생|언니|누나|오빠|형|아내|남편|친구|님)[은는이가] ")
INTENTION = Cue(
    """(?:^|i |we )(?:still |also )?(?:need|have|plan|intend) to, (?:i|we) will(?! never| always), ^let us,
    (?:^|i am |we are )(?:going to|planning)""",
    f"야 [해돼함한된됨합겠되], {KO_WILL} (?:거야|거예요|겁니다|계획), {KO_WILL}게요?$, 려고 해, 예정",
)
TO_DO = Cue("^to[- ]?do, remind me to, (?:remember|forget) to, next steps?, action items?", "할 일")
FINISHED = Cue("finished, completed, done", "끝[냈냄났남], 완료, 마쳤")

# A short life needs one of these signs: a passing state of the speaker's, or a reaction to what was said.
_STATE = "(?:tired|sleepy|exhausted|bored|hungry|starving|thirsty|busy|fine|good|ok|back|here|late|ready)"
PASSING = Cue(
    f"""^(?:i am |i feel |(?:i am )?feeling )?{_VERY}{_STATE}(?: today| tonight| now| right now)?$,
    ^(?:(?:that|this) (?:is|was)|(?:that )?(?:sounds|looks)|what an?) {_VERY}(?:an? )?[a-z]+$,
    ^(?:i )?(?:love|like|hate) (?:it|that|this)$, ^(?:glad|hope) (?:you|to hear)""",
    r"^(?:\S+\s){0,2}(?:배고[파프픔]|배불러|졸[려리림]|피곤|심심|웃[겨기김]|재밌|잠[깐시]만)[가-힣]{0,2}$",
)
HEDGE = Cue(
    "maybe, perhaps, probably, possibly, might, i (?:guess|suppose|think), not sure, seems?",
    f"{KO_WORD_START}아마도?{KO_WORD_END}, 어쩌면, 글쎄, [것거] 같, 지도 몰, 모르겠, 까 [해싶봐]",
)
VAGUE = Cue(
    "^(?:it|that|this|those|these|he|she|they)(?! week| month| year), something, stuff, things?, kind of",
    "^(?:그[거건게]|이[거건]|저거|걔), 뭔가, 그냥, 대충, 그런 거",
)
ASSERTION = Cue(
    english=rf"""
        {EN_AUXILIARY}, {EN_PAST}(?= ), must, grew, been, (?:i|we|they) [a-z]+,
        (?<=[a-z] )[a-z]{{2,20}}[^su\W]s(?= [a-z0-9])
    """,
    korean="[가-힣][다요어아야해음함임됨움]$, [가-힣]\\s.{0,40}[가-힣]$",
)

CONSTRAINT = Cue(
    """must, never(?! mind| been| had| seen| thought), at (?:most|least), no (?:more|later|less|fewer) than,
    (?:can|may|should) not(?! wait| stand| believe| remember), ^do not(?! know| like| think| worry| forget),
    ^always, ^only, not allowed, require[ds], (?:has|have|needs?) to be, deadlines?, budget, limit""",
    "반드시, 금지, 절대, 필수, 마감, 기한, 최대(?!한), 최소, 이내, 제한, 예산, 면 안 [돼된됨됩], 지 마",
)
ERROR = Cue(
    r"""(?<!no )(?<!\b0 )(?:errors?|fail(?:ed|s|ing|ures?)), \w{0,30}exception, \w{2,30}error,
    crash(?:ed|es)?, err_\w{1,40}, timed out, bug, fatal, traceback, denied, exit code [1-9]\d?\d?""",
    "에러, 오류, 실패, 버그, 예외",
)
