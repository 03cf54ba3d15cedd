"""Whether a question can be understood without the turn before it."""

from memory.core.language.patterns import (
    EN_AUXILIARY,
    KO_WORD_END,
    KO_WORD_START,
    any_of,
    normalise,
    rule,
    words_of,
)
from memory.understanding.questions import EN_WH

_LONGEST_FOLLOW_UP = 14  # Words. A longer question brings enough of its own to search with.

_LEAD_IN = r"(?: (?:ok|okay|oh|so|hm+|wait|and|but|then|아|음|근데) \s ){0,3}"
_AFTER_WH = any_of(
    "else, not, so, come, exactly, long, much, many, often, old, far, time, day, ones?, for, with"
)
_KO_WH = any_of("왜, 언제, 어디, 누가, 누구, 얼마나?, 어떻게, 몇 [시개명살번], 또, 더 (?:있어|알려줘|자세히)")
_KO_THEN = any_of("그럼, 그러면, 그리고, 그래서")
_ELLIPSIS = rule(rf"""
    {_LEAD_IN}
    (?: (?:what|how) \s about \b
      | (?:(?:since|until|with|for|from|by|at|to)\s)? {EN_WH} (?:\s{_AFTER_WH})? (?:\s(?:again|then))? $
      | (?: anything \s else | tell \s me \s more | go \s on | more \s details? ) $
      | (?:and|then) \s (?! {EN_WH}\b | {EN_AUXILIARY}\b | tell\b ) \S+ (?:\s\S+){{0,2}} $
      | {_KO_THEN} (?:\s\S+){{1,2}} (?<=[은는도]) 요? $
      | (?:{_KO_THEN}\s)? {_KO_WH} (?:에?서|에|랑|부터|까지)? (?:이?야|인데|이?지|였지|였어|예|에)? 요? $
      | (?!내|제|나|우리) [가-힣]{{1,8}} [은는] 요? $ )
""")
_KO_POINTER = rule(rf"""
    {KO_WORD_START}
    (?: 그 (?: [거건게걸것때땐날분녀들중곳쪽] | 사람 ) | 거[기긴] | 걔 | 그 [는가의를]? {KO_WORD_END} )
""")
_PERSONAL = frozenset({"he", "she", "him", "her", "his", "hers", "they", "them", "their", "theirs"})
_POINTER = rule(rf"""
    \b (?: it | those | (?:that|this|the\sother|the\sfirst|the\ssecond|the\slast) \s one ) \b
  | \b (?: that | this | these ) (?: $ | \s (?:again|for|about|mean|cost|happen|take|be|start|end|due) \b )
  | \b (?<!is\s) (?<!are\s) (?<!was\s) (?<!were\s) there $
  | ^ {EN_AUXILIARY} \s that \b
""")
_DUMMY_IT = rule(rf"""
    \b (?:time|day|date|year|month) \s is \s it \b
  | \b it \s (?:\S+\s){{0,3}} (?: to \s \w | that \s \w | if \b | rain | snow )
  | \b it \s {any_of("sunny, cold, hot, warm, cloudy, going$, my birthday")}
""")
# Words that cannot be what a pronoun stands for. Any other word before the pronoun might be.
_NO_ANTECEDENT = rule(rf"""
    {EN_WH} | {EN_AUXILIARY} | [a-z]+ed | {
    any_of('''
        i, we, you, me, us, my, our, the, a, an, and, but, so, then, ok, okay, oh, wait, not, of, to, in, on,
        at, for, with, about, from, by, if, old, long, much, many, often, far, big, soon, else, exactly,
        again, ever, last, first, still, please, more, time, day, year, kind, type, colou?r, size, tell, say,
        said, told, know, think, remember, remind, meet, met, see, saw, get, got, buy, bought, give, gave,
        go, went, pay, paid, put, leave, left, like, love, want, need, call, use, choose, chose, pick, decide,
        make, made, take, took, send, sent, find, found, move, start, finish, fix, park, book, work, live
    ''')
}
""")
# In "what breed is it", the noun belongs to the question word.
_WH_PHRASE = rule(rf"\b (?:what|which|how) (?:\s (?!{EN_AUXILIARY}\b) [a-z]+){{1,3}} (?=\s{EN_AUXILIARY}\b)")


def is_follow_up(question: str) -> bool:
    """True only when sure: mixing the last turn into a question that stands alone spoils its search."""
    words = words_of(normalise(question))
    if len(words) > _LONGEST_FOLLOW_UP:
        return False
    line = " ".join(words)
    return bool(_ELLIPSIS.match(line)) or _points_back_in_korean(line) or _points_back_in_english(line)


def _points_back_in_korean(line: str) -> bool:
    pointer = _KO_POINTER.search(line)
    return pointer is not None and len(line[: pointer.start()].split()) <= 1


def _points_back_in_english(line: str) -> bool:
    words = _WH_PHRASE.sub("what", line).split()
    before = next((words[:index] for index, word in enumerate(words) if word in _PERSONAL), None)
    if before is None:
        pointer = _POINTER.search(" ".join(words))
        if pointer is None or _DUMMY_IT.search(line):
            return False
        before = pointer.string[: pointer.start()].split()
    return all(_NO_ANTECEDENT.fullmatch(word) for word in before)
