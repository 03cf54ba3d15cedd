"""The words that label a sentence with its kind and worth. Every cue expects the sentence's `gist`."""

from memory.core.language.patterns import EN_AUXILIARY, EN_PAST, KO_WILL, KO_WORD_END, KO_WORD_START, Cue

_VERY = "(?:(?:so|really|very|pretty|quite|super|too|just|kinda|a bit|a little|such an?|still|not) ){0,3}"
_I_REALLY = "(?:^|i |we )(?:(?:really|also|just|absolutely|much|still|do|kinda|totally|always) ){0,2}"
_NOT_THAT = r"(?! (?:it|that|this|you|your|how|the idea|those|these)\b)"

FIRST_PERSON = Cue(
    "i(?![./]), me, my, mine, myself, we, our, ours, (?<!the )us(?!-), ich, meine?, je, j'\\w+, yo, soy",
    f"""
        {KO_WORD_START}(?:나|저|우리|저희)(?:는|도|의|를|가|랑|한테|에게)?{KO_WORD_END},
        {KO_WORD_START}(?:난|^전|내가?|제가?|울|우린){KO_WORD_END}, 我, 私
    """,
)

DECISION = Cue(
    english="""
        decided, decision(?::| is| was), agreed (?:to|on|that), settled on, opted,
        (?:we|i|team) (?:chose|picked)(?! up),
        let us (?:go with|use|stick|switch|keep|drop|pick|adopt|ship|move|skip|make it|not|do),
        (?:^|are |am |will |we )(?:going|go|went|sticking) with(?! (?:my|him|her|them|you)\\b),
        we (?:will|are going to) (?:use|keep|drop|adopt|switch), we (?:are )?switch(?:ed|ing) (?:to|from),
        ^chose, (?:is|was) (?:approved|final), signed off, ruled out
    """,
    korean=r"""
        기로 (?:했|함|하였|결정|합의|정했|하자|해), 결정(?:했|함|됐|됨|되었|하였|:|$), 정했, 확정, 합의했,
        채택, 로 (?:하자|가자|합시다|갑시다|할게), 쓰자$
    """,
)
PREFERENCE = Cue(
    english=f"""
        {_I_REALLY}(?:prefer|like|love|enjoy|adore|hate|dislike|detest|avoid){_NOT_THAT}(?= ),
        {_I_REALLY}(?:do not|can not|never) (?:really )?(?:like|enjoy|eat|drink|care for){_NOT_THAT}(?= ),
        (?:^|i )can not stand, i would (?:rather|prefer),
        my (?:[a-z-]+ )?(?:favourite|preferred|preference|go-to),
        (?:^|i am ){_VERY}(?:an? )?(?:big |huge )?(?:fan of|into|fond of|obsessed with|keen on), not my thing,
        i (?:like|love|hate|prefer) it when, i (?:take|drink) my (?:coffee|tea)
    """,
    korean="""
        좋아(?:해|함|한다|합니다|하는 편|하고|하는 [가-힣]{1,5}[은는]), 싫어, 싫다, 싫음, 선호, 취향, 최애,
        질색, (?:안|못) (?:먹어|먹음|먹습|마셔|마심|마십),
        (?:[이가게]|더|제일) (?:좋아|좋다|좋음|좋더라|좋습니다|편해), 팬이
    """,
)
SOMEONE_ELSE = Cue(
    "^(?:he|she|they)", "(?:엄마|아빠|동생|언니|누나|오빠|형|아내|남편|친구|아들|딸|님|(?<!날)씨)[은는이가] "
)
INTENTION = Cue(
    english="""
        (?:^|i |we )(?:still |also |really )?(?:need|have|got|have got|plan|intend|ought) to(?! say| admit),
        (?:i|we) (?:will|should)(?! never| always| mention| say),
        (?:^|i am |we are )(?:going|planning|about|supposed) to(?! be an? ), planning (?:on|an?), to-?do,
        ^to do, ^will [a-z]+ (?:it|the|you), remind me (?:to|about), (?:remember|forget) to, ^let us,
        next steps?, action items?
    """,
    korean=f"""
        야 (?:해|돼|함|한다|된다|됨|합니다|겠|지|되),
        {KO_WILL} (?:거야|거예요|거임|겁니다|것이다|예정|계획|생각이), {KO_WILL}게요?$,
        려고(?: 해| 함| 합니다|요)?$, 예정, 할 일, [가-힣](?:하|사|내|보내|가)기$, (?:하|가|보|먹)자$
    """,
)
TO_DO = Cue("^to[- ]?do, remind me to, (?:remember|forget) to, next steps?, action items?", "할 일")
FINISHED = Cue("finished, completed, done", "끝[냈냄났남], 완료, 마쳤")

# A short life needs one of these signs: a passing state of the speaker's, or a reaction to what was said.
_STATE = "(?:tired|sleepy|exhausted|bored|hungry|starving|thirsty|busy|fine|good|ok|back|here|late|ready)"
PASSING = Cue(
    english=f"""
        ^(?:i am |i feel |(?:i am )?feeling )?{_VERY}{_STATE}(?: today| tonight| now| right now)?$,
        ^(?:i feel|(?:i am )?feeling|it is) {_VERY}[a-z]+ (?:today|tonight|right now)$, on my way$,
        right back$,
        ^(?:(?:that|this) (?:is|was)|(?:that )?(?:sounds|looks)|what an?) {_VERY}(?:an? )?[a-z]+(?: day)?$,
        ^(?:i )?(?:love|like|hate) (?:it|that|this)$, ^(?:glad|hope) (?:you|to hear), ^(?:hold|hang) on$
    """,
    korean=r"^(?:\S+\s){0,2}(?:배고[파프픔]|배불러|졸[려리림]|피곤|심심|웃[겨기김]|재밌|잠깐만|잠시만)[가-힣]{0,2}$",
)
HEDGE = Cue(
    """
        maybe, perhaps, probably, possibly, might, i guess, i suppose, i think, not sure, dunno, idk, seems?,
        i bet
    """,
    f"""
        {KO_WORD_START}아마도?{KO_WORD_END}, 어쩌면, 글쎄, [것거] 같, 지도 몰, 모르겠, 듯(?:해|함|하다)?$,
        까 (?:해|싶|봐)
    """,
)
VAGUE = Cue(
    """
        ^(?:it|that|this|those|these|he|she|they)(?! (?:week|month|year|sprint)), something, stuff, things?,
        whatever, somehow, kind of, sort of
    """,
    "^(?:그거|그건|그게|이거|이건|저거|걔), 뭔가, 그냥, 대충, 그런 거",
)
BOILERPLATE = Cue(
    english=r"""
        click here, ^subscribe, to subscribe, ^(?:sign|log) (?:in|up|out), ^loading, please wait,
        (?:read|learn|load|see) more, all rights reserved, ^copyright, privacy policy$,
        terms of (?:use|service)$, (?:accept|uses?|all) cookies, ^(?:accept|reject|view|see) all$, skip to,
        back to top, share (?:this|on), follow us, ^advertisement, ^page \d+, (?:next|previous) page,
        enable javascript, ^home [|>/], contact us, our newsletter, lorem ipsum, ^no results, page not found
    """,
    korean="""
        클릭하, 구독하(?:기|세요), 로딩 중, 불러오는 중, 더 보기$, ^로그인$, 회원가입$, 바로 가기, 무단 전재,
        맨 위로, 공유하기
    """,
)
ASSERTION = Cue(
    english=rf"""
        {EN_AUXILIARY}, {EN_PAST}(?= ), must, grew, been, (?:i|we|they) [a-z]+,
        (?<=[a-z] )[a-z]{{2,20}}[^su\W]s(?= [a-z0-9])
    """,
    korean="[가-힣][다요어아야해음함임됨움]$, [가-힣]\\s.{0,40}[가-힣]$",
)

CONSTRAINT = Cue(
    english="""
        must, never(?! mind| been| had| seen| thought), at (?:most|least), no (?:more|later|less|fewer) than,
        deadlines?, (?:not|only) (?:allowed|permitted),
        (?:can|may|should|shall) not(?! (?:wait|stand|believe|remember)),
        ^do not(?! (?:know|like|think|worry|forget)), ^always, ^only, required?, requires, mandatory,
        forbidden, prohibited, limit(?:ed to| is| of), maximum, minimum, max, capped,
        (?:has|have|needs?) to (?:be|stay), due (?:by|on), budget
    """,
    korean="""
        반드시, 금지, 절대, 필수, 무조건, 마감, 기한, 최대(?!한), 최소, 이내, 이하, 제한, 예산,
        면 안 (?:돼|된|됨|됩), 지 (?:마|말 것), 야만, 까지.{0,20}야 (?:해|함|한다|합니다|돼)
    """,
)
ERROR = Cue(
    english=r"""
        (?<!no )(?<!\b0 )(?:errors?|failed|failures?), [a-z]{2,30}(?:error|exception), exception, traceback,
        crash(?:ed|es)?, fails, failing, err_\w{1,40}, timed out, bug, fatal, denied, refused,
        exit code [1-9]\d?\d?
    """,
    korean="에러, 오류, 실패, 버그, 예외",
)
