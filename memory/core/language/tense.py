"""Whether a clause speaks of the past, of something arranged, or of something that keeps happening."""

from memory.core.language.patterns import EN_PAST, KO_PAST, KO_WILL, Cue, any_of, rule

RECURRING = Cue(
    english="""
        every, each (?:day|week|month|year|[a-z]{3,6}day), daily, weekly, monthly, yearly, annually, usually,
        always, (?:mon|tues|wednes|thurs|fri|satur|sun|week)days, weekends, (?:times|once|twice) a,
        (?:birthday|bday|anniversary)(?! (?:party|dinner|gift|present|cake|trip)), payday,
        of (?:the|each) month
    """,
    korean="""
        매일, 매주, 매달, 매월, 매년, 격주, 마다, 항상, 보통, 맨날, 주말엔, 주말에는, 월급날,
        (?:생일|생신|기념일)(?! (?:파티|선물|잔치|케이크))
    """,
)
CLOCK_TIME = r"\d{1,2}(?::\d\d)?\s?[ap]m, at \d{1,2}(?::\d\d)?, at noon"
SCHEDULED = Cue(
    english=f"""
        {CLOCK_TIME}, will, going to, (?:need|have|has) to, due, deadline, by, meeting, appointment, later
    """,
    korean=rf"""
        \d시(?!간), 까지, 마감, 예정, 예약, 약속, 회의, 미팅, 야 (?:해|돼|함|한다|됨|합니다),
        {KO_WILL} (?:거|게)
    """,
)

_EN_TENSE = rule(rf"""
    \b (?: (?P<ahead> {
    any_of('''
                will, going to, (?:am|is|are|be|get|getting)(?: [a-z]{2,20}ed)?, due, need to, have to,
                agreed, decided, promised, booked, scheduled, planned, reserved, confirmed, said, let us
            ''')
} )
         | {EN_PAST} ) \b
""")
_EN_POINTS_AHEAD = rule(r"\b (?: to | for | until | till | by | before | starting ) \s (?:the\s)? $")
_EN_POINTS_BACK = rule(r"\b (?: since | last | back \s in | past ) \s $")
_EN_PAST_FOLLOWS = rule(rf",? \s (?: (?:i|we|he|she|they|it|my\s[a-z]+) \s {EN_PAST} | was | were ) \b")
_KO_ARRANGED = rule(r"""
    ^ \s? (?: 으?로 | 까지 ) | 기로 | 예[약매정] | 잡[았혔아] | 미[뤄뤘] | 연기 | 정[했해] | 확정 | [다라]고
""")
_KO_PAST = rule(KO_PAST)
_KO_CLAUSE_END = rule(r"(?: 는데 | 인데 | 지만 | [가-힣]고 ) ,? \s")


def is_told_as_past(before: str, after: str) -> bool:
    """Whether a date is behind the speaker, from the words around it.

    English puts the verb before the date and Korean after it. "We moved the launch to Friday" is in
    the past tense, but its Friday is still to come.
    """
    clause = _KO_CLAUSE_END.split(after, maxsplit=1)[0]
    if _KO_PAST.search(clause):
        return not _KO_ARRANGED.search(clause)
    if _EN_POINTS_BACK.search(before):
        return True
    if _EN_POINTS_AHEAD.search(before):
        return False
    verbs = list(_EN_TENSE.finditer(before))
    if not verbs:
        return _EN_PAST_FOLLOWS.match(after) is not None
    return verbs[-1]["ahead"] is None
