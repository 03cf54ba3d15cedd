"""Questions that want a list of memories, where a search would have nothing to search for."""

from dataclasses import dataclass
from datetime import datetime

from memory.core.language.patterns import KO_PAST, Cue, any_of, normalise, rule, words_of
from memory.core.language.periods import period_named, without_periods
from memory.core.record import Kind
from memory.understanding.small_talk import gist


@dataclass(frozen=True, slots=True)
class Overview:
    kinds: tuple[Kind, ...] = ()  # Empty means any.
    period: tuple[datetime, datetime] | None = None  # When it was said; if `upcoming`, when it happens.
    upcoming: bool = False
    advice: bool = False


_DECISIONS = Cue("decided?, decisions?, agreed?, settled?, chosen?", "결정, 정했, 정한, 합의, 하기로")
_PREFERENCES = Cue(
    "preferences?, prefer, i (?:like|love|enjoy|dislike|hate|not like), likes, dislikes, tastes?, favourites",
    "취향, 선호, 좋아하, 좋아해, 좋아한, 싫어하, 싫어해, 싫어한",
)
_PLANS = Cue(
    english="""
        coming up, upcoming, plans?, planned, to ?dos?, tasks, schedule, scheduled, agenda, calendar, due,
        appointments, deadlines, reminders, pending, (?:need|have|supposed|left|got) to do, on my plate
    """,
    korean="일정, 계획, 스케줄, 할 일, 할 거, 할 게, 해야, 약속, 예정, 투두",
)
_PLANS_IF_DATED = Cue(
    "do i have, have i got, am i doing, are we doing, happening, is on, should i do, anything",
    "뭐 있, 뭐 하, 뭐 해",
)
_SAID = Cue(
    "(?:i|we) (?:have )?(?:tell|told|say|said|talk|talked|discuss|discussed|mention|mentioned|share|shared)",
    "말했, 말한, 말 했, 얘기, 이야기, 대화, 뭐라고, 뭐랬, 알려준",
)
_ABOUT_ME = Cue(
    "(?:about|of|on) (?:me|myself), who am i, who i am, describe me, my profile, know me, remember me",
    """
        (?:나|저|내|제)에? (?:대해|대한|관해), (?:나|난|나는|내가|저는|제가) (?:누구|누군|어떤 사람),
        (?:내|제) (?:정보|프로필)
    """,
)
_EVERYTHING = Cue("you (?:know|remember|remembered|stored|saved), memories", "기억, 아는, 알고, 저장")

# A question made only of these words has no topic of its own.
_EN_PLAIN = any_of("""
    what, which, who, do, does, did, is, are, am, was, were, have, has, had, got, can, could, would, should,
    i, me, my, myself, we, us, our, you, your, the, a, an, any, all, some, anything, everything, things?,
    stuff, that, there, of, on, upon, about, for, to, in, up, with, and, or, so, far, now, yet, already,
    again, else, still, not, just, please, ever, really, actually, exactly, recent, recently, lately, latest,
    earlier, before, soon, next, main, key, open, current, kinds?, tell, told, show, list, give, remind,
    summari[sz]e, summary, recap, describe, know, remember(?:ed)?, recall, learn(?:ed|t)?, stored, saved,
    memories, facts, info, information, profile, make, made, say, said, talk(?:ed)?, discuss(?:ed)?, s,
    mention(?:ed)?, shared?, decided?, decisions?, agreed?, settled?, chosen?, preferences?, prefer, likes?,
    love, enjoy, dislikes?, hate, tastes?, favourites, coming, upcoming, plans?, planned, todos?, dos, tasks,
    scheduled?, agenda, calendar, due, appointments, deadlines, reminders, pending, need, supposed, left,
    plate, doing, happening, going, look, much, how
""")
_KO_STEM = any_of("""
    [은는이가에엔의도], 에는, 나, 난, 내, 저, 전, 제, 우리, 저희, 너, 넌, 네, 니, 당신, 뭐, 뭘, 뭔, 뭐랬,
    무엇, 무슨, 어떤, 어떻게, 어때, 누구, 누군, 사람, 대해, 대한, 관해, 지금, 여태, 그동안, 최근, 요즘, 아까,
    앞으로, 다가오는, 남은, 남았, 다, 전부, 모두, 모든, 좀, 또, 혹시, 거, 것, 게, 건, 걸, 내용, 사항, 목록,
    리스트, 정보, 프로필, 알, 아는, 아니, 아세요, 기억, 저장, 말, 얘기, 이야기, 대화, 나눴, 보여, 정리, 요약,
    결정, 정했, 정한, 합의, 내린, 취향, 선호, 좋아, 싫어, 일정, 계획, 스케줄, 할, 일, 약속, 예정, 투두, 있,
    없, 하, 해, 했, 한, 돼, 되, 됐, 된, 줘, 주세요, 줄래, 봐, 합
""")
_KO_ENDING = (
    "[은는이가을를에의도만들과와랑서한테게까지야요어아고라더나니냐죠던다기로려준였었예입습임음함됨엔]"
)
_PLAIN_WORD = rule(
    rf"{_EN_PLAIN} | (?! 나이 | 아이 | 아들 | 가게 | 내과 ) {_KO_STEM} (?: {_KO_STEM} | {_KO_ENDING} )*+"
)
_LONGEST_WORD = 20
_DOINGS = Cue("did (?:i|we) do", "뭐 했")
_LOOKS_BACK = rule(rf"\b (?:did|was|were) \b | (?<!기로\s) (?<!기로) {KO_PAST}")

_PASTIME = any_of("""
    eat, cook, order, drink, watch, read, buy, get, wear, visit, try, go, have, make, play, listen, travel,
    stay, do
""")
_ADVICE = Cue(
    english=f"""
        ^(?:(?:can|could|would|will) you )?(?:please )?(?:suggest|recommend),
        (?:do|would) you (?:suggest|recommend),
        (?:any|some|me|need|want)(?: [a-z]+){{0,2}} (?:ideas|suggestions?|recommendations?|tips|advice),
        ^(?:[a-z]+ ){{0,2}}(?:ideas|suggestions|recommendations)(?: for|$),
        help me (?:choose|pick|plan|decide),
        (?:what|where|which)(?: [a-z]+){{0,3}} (?:should|could|shall) (?:i|we) {_PASTIME},
        what can (?:i|we) (?:eat|cook|make|watch), (?:what|where) to (?:eat|cook|watch|read|wear|go),
        would i (?:like|enjoy), ^plan (?:me )?an?, ^what is a good, ^(?:pick|find) (?:me )?(?:an?|something)
    """,
    korean="""
        추천(?: 좀)?(?: 해 (?:줘|주세|주라|줄래|주실|줄 수|봐)|해?$| 부탁|할 만한), 골라 (?:줘|주세|줄래),
        (?:뭐|뭘|어디|어떤|무슨).{0,20}(?:먹을까|볼까|갈까|할까|살까|읽을까|입을까|들을까|마실까|좋을까|먹지$|입지$)
    """,
)
_SOMEONE_ELSES_ADVICE = rule(r"\b (?: did | said | gave ) \b")


def overview_of(question: str, now: datetime) -> Overview | None:
    """Which memories to list, or None if the question has a topic and should be looked up."""
    text = gist(normalise(question))
    words = words_of(without_periods(text.replace("'s", "")))
    has_topic = not all(len(word) <= _LONGEST_WORD and _PLAIN_WORD.fullmatch(word) for word in words)
    if not has_topic and (overview := _listing(" ".join(words), period_named(text, now))):
        return overview
    if _ADVICE.found_in(text) and not _SOMEONE_ELSES_ADVICE.search(text):
        return Overview((Kind.PREFERENCE, Kind.FACT), advice=True)
    return None


def _listing(line: str, period: tuple[datetime, datetime] | None) -> Overview | None:
    if _PLANS.found_in(line) or (period and _PLANS_IF_DATED.found_in(line) and not _LOOKS_BACK.search(line)):
        return Overview((Kind.PLAN,), period, upcoming=True)
    if _DECISIONS.found_in(line):
        return Overview((Kind.DECISION,), period)
    if _PREFERENCES.found_in(line):
        return Overview((Kind.PREFERENCE,), period)
    if _ABOUT_ME.found_in(line):
        return Overview((Kind.FACT, Kind.PREFERENCE, Kind.DECISION, Kind.PLAN), period)
    if _SAID.found_in(line) or _EVERYTHING.found_in(line) or (period and _DOINGS.found_in(line)):
        return Overview((), period)
    return None
