"""The vocabulary that `signals` reads a sentence by. Every cue expects the sentence's `gist`."""

from memory.core.language.patterns import (
    EN_AUXILIARY,
    EN_PAST,
    KO_WILL,
    KO_WORD_END,
    KO_WORD_START,
    Cue,
    any_of,
)
from memory.core.language.tense import CLOCK_TIME

_DEGREE = any_of(
    "so, really, very, pretty, quite, super, too, just, kinda, a bit, a little, such an?, still, not"
)
_VERY = f"(?:{_DEGREE} ){{0,3}}"
_I_REALLY = "(?:^|i |we )(?:(?:really|also|just|absolutely|much|still|do|kinda|totally|always) ){0,2}"
_NOT_THAT = r"(?! (?:it|that|this|you|your|how|the idea|those|these)\b)"

FIRST_PERSON = Cue(
    "i(?![./]), me, my, mine, myself, we, our, ours, (?<!the )us(?!-)",
    f"""
        {KO_WORD_START}(?:나|저|우리|저희)(?:는|도|의|를|가|랑|한테|에게)?{KO_WORD_END},
        {KO_WORD_START}(?:난|^전|내가?|제가?|울|우린){KO_WORD_END}
    """,
)

# Kinds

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
NOT_A_TASTE = Cue(
    "^like i, ^love to", "기분, 날씨[가는]? (?:너무 |진짜 )?좋, 기 싫, ^(?:그거|그게|이거|이게)"
)
SOMEONE_ELSE = Cue(
    english="^(?:he|she|they)",
    korean=f"""
        {KO_WORD_START}(?:엄마|아빠|[가-힣]?동생|언니|누나|오빠|형|아내|남편|와이프)[은는이가],
        {KO_WORD_START}(?:친구|아들|딸|(?!날씨)[가-힣]{{1,4}}[님씨])[은는이가]
    """,
)
INTENTION = Cue(
    english="""
        (?:^|i |we )(?:still |also |really )?(?:need|have|got|have got|plan|intend|ought) to(?! say| admit),
        (?:i|we) (?:will|should)(?! never| always| mention| say),
        (?:^|i am |we are )(?:going|planning|about|supposed) to(?! be an? ), planning (?:on|an?), to-?do,
        ^to do, ^will [a-z]+ (?:it|the|you), remind me (?:to|about), (?:remember|forget) to, ^let us,
        next steps?, action items?,
        ^(?:buy|call|email|send|book|pay|pick up|fix|finish|submit|renew|cancel|schedule|review|return)(?= )
    """,
    korean=f"""
        야 (?:해|돼|함|한다|된다|됨|합니다|겠|지|되),
        {KO_WILL} (?:거야|거예요|거임|겁니다|것이다|예정|계획|생각이), {KO_WILL}게요?$,
        려고(?: 해| 함| 합니다|요)?$, 예정, 할 일, [가-힣](?:하|사|내|보내|가)기$, (?:하|가|보|먹)자$
    """,
)
APPOINTMENT = Cue(
    f"""
        {CLOCK_TIME}, appointment, appt, meeting, interview, reservation, dentist, flight,
        (?:lunch|dinner|call) with
    """,
    r"예약, 약속, 회의, 미팅, 면접, \d시(?!간)",
)
FINISHED = Cue(
    english="""
        (?:^|i |we )(?:have )?(?:just |finally |already )?(?:finished|completed|submitted|wrapped up),
        (?:is|are|am|all) (?:now |finally |all )?(?:done|finished|completed?), ^done(?=:| with), done$,
        already (?:did|sent|paid|booked|called)
    """,
    korean="끝냈, 끝냄, 끝났, 끝남, 완료(?:했|함|됐|됨|$), 마쳤, 다 했, 다 함, 제출(?:했|함), 처리(?:했|함)",
)
MILESTONE = Cue(
    r"(?:19|20)\d\d, ago, last year, degree, phd, master'?s, college, university, school, marathon, reading",
    "작년, 년 전, 학위, 대학, 석사, 박사, 군대, 군 복무, 마라톤",
)
# The subject is a thing, or another person, so a date makes it news rather than the speaker's plan.
ABOUT_SOMETHING = Cue(
    english=r"^(?:my|our|the|his|her), ^(?!i |we )(?:\S+ ){1,3}(?:is|are|starts|ends|expires)",
    korean=r"[은는이가]\s.{0,40}(?:이다|이야|입니다|이에요|예요|임)$, 만료, 결혼, 출산",
)

ONGOING = Cue(
    "(?:^|am |are |been )(?:training|studying|saving|preparing|learning|practi[cs]ing|reading|working on)",
    "(?:준비|공부|연습|훈련) (?:중|하고 있), 다녀, 배우고",
)

# Passing talk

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
_MOOD = any_of("""
    tired, sleepy, exhausted, bored, hungry, starving, thirsty, full, stressed(?: out)?, sad, happy, glad,
    excited, angry, annoyed, upset, nervous, busy, swamped, cold, hot, freezing, fine, good, great, ok, okay,
    back, here, sorry, confused, lazy, drunk, late, ready, kidding, down, lost, frustrated, thankful,
    grateful, proud, meh
""")
_VERDICT = any_of("""
    funny, hilarious, cool, nice, great, good, awesome, amazing, interesting, weird, crazy, wild, sad, bad,
    true, lovely, beautiful, cute, sweet, terrible, awful, annoying, boring, fun, fair, tough, rough,
    wonderful, helpful
""")
_AND_NO_MORE = "(?=$|[,.!]| (?:today|now|right|rn|this|tonight|and|to|that|for you))"
_MEAL = any_of("breakfast, lunch, dinner, coffee, snack")
PASSING = Cue(
    english=f"""
        (?:^|i am |i feel |feeling |i was ){_VERY}{_MOOD}{_AND_NO_MORE},
        ^(?:that|this|it|you|today)(?: [a-z]+)? (?:is|was|are|sounds?|looks?) {_VERY}(?:an? )?{_VERDICT},
        ^{_VERY}{_VERDICT}(?: [a-z]+)?$,
        ^(?:sounds|looks|what an?|glad|hope|good luck|thanks|thank you|congrats),
        (?:love|like|hate) (?:it|that|this)$, (?:long|rough|busy|slow) day,
        ^(?:i )?(?:do not know|agree|can not wait),
        (?:had|ate|having|eating|grabbing|making) (?:[a-z]+ for |some |a )?{_MEAL}(?: today| now)?$, woke up,
        on my way, off to (?:lunch|bed|work), going to (?:bed|sleep)(?: now)?$,
        need (?:a|some) (?:nap|break|coffee|sleep), ^let me, ^(?:one|a) (?:sec|second|moment),
        ^(?:hold|hang) on, be right back, ^let us see, ^(?:that|this) sucks
    """,
    korean="""
        배고[파프픔], 배불러, 우울(?:하네|해), (?<!동)네요?$, (?:올|갈)게요?$, 배부르, 졸[려리림], 피곤, 심심,
        지루, 짜증, 귀찮, 힘들(?:다|어|네), 힘듦, 지친다, 지쳤, 기분, 신난다, 신나, 행복(?:해|하다), 슬[퍼프],
        웃[겨기김], 재[밌미](?:다|네|있다|있네|겠), 신기(?:하|해), 대박, 멋[지있](?:다|네), 귀엽(?:다|네),
        맛있(?:다|네|겠), [춥덥](?:다|네), (?:추워|더워)요?$, (?:밥|점심|저녁|아침) 먹(?:었|는 중|음), 잠깐만,
        잠시만, 자야겠, 자러, 퇴근하고 싶, 집에 가고 싶, 다행, 좋겠다, 그렇(?:구나|네),
        바[쁘빠](?:다|네|요)?$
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

# Importance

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
LIFE = Cue(
    english="""
        my (?!day|way|god|bad)[a-z]+, job, married, engaged, moved, promoted, adopted, bought, graduated,
        live, work at
    """,
    korean="""
        살아, 살고, 다녀, 다님, 다니, 키워, 키움, 키우, 이사, 결혼, 취직, 이직, 합격, 승진, 입양, 샀, 전공,
        취미, 고향, 직업, 생일, 일해, 일함, 엄마, 아빠, 동생, 언니, 누나, 오빠, 아내, 남편, 아들, 딸
    """,
)
HEALTH = Cue(
    english="""
        allerg(?:y|ies|ic), intoleran(?:t|ce), asthma, diabet(?:es|ic), epilepsy, epipen, insulin,
        medications?, meds, pregnant, diagnosed, surgery, blood (?:type|pressure), migraines?, co?eliac,
        cancer, adhd, depression, prescri(?:bed|ption), injur(?:y|ed), emergency, wheelchair, pacemaker,
        unsafe, hazard(?:ous)?, toxic, disease
    """,
    korean=f"""
        알레르기, 알러지, 천식, 당뇨, 혈압, 혈액형, 임신, 수술, 진단, 복용, 처방, 편두통, 불내증, 우울증,
        지병, 응급, 위험, {KO_WORD_START}약을? 먹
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
ROUTINE = Cue(
    r"""
        exit(?:ed with)? (?:code|status) 0, 200 ok, \d{1,9} passed, tests? pass(?:ed)?, succeeded,
        successfully, up to date, no changes
    """,
    "성공적으로, 정상 (?:처리|종료), 테스트 통과",
)
