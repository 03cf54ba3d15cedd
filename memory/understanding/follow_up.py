"""Whether a question can be understood without the turn before it."""

from memory.core.language.patterns import EN_AUXILIARY, KO_WORD_END, normalise, rule, words_of
from memory.core.language.terms import content_words
from memory.understanding.questions import EN_WH

_ELLIPSIS = rule(rf"""
    (?:(?:ok|okay|oh|so|and|but|then|그럼|그러면|그리고|근데)\s){{0,3}}
    (?: (?:what|how) \s about \b | (?:\w+\s)? {EN_WH} $ | (?:how|why) \s \w+ $
      | (?: {EN_WH}\s(?:else|time|one) | anything\selse | tell\sme\smore | go\son ) $
      | (?: 왜 | 언제 | 어디 | 누[가구] | 얼마 | 어떻게 | 몇\s?[시개명살번] ) [가-힣]{{0,3}} $
      | (?!내|제|나|우리) [가-힣]{{1,8}} [은는] 요? $
      | (?:\S+\s)? (?: 그 (?:[거건게걸것때날분녀들중곳]|\s?사람) | 거[기긴] | 걔 | 그[는가]? {KO_WORD_END} ) )
  | (?:and|then|그럼|그리고) \s (?! {EN_WH}\b | {EN_AUXILIARY}\b ) \S+ (?:\s\S+){{0,2}} (?<=[a-z\d은는도]) $
""")
_PRONOUN = rule(r"""
    \b (?: he | she | him | her | his | they | them | their | those | (?:that|this|other)\sone
         | (?<!time\sis\s) (?<!day\sis\s) it (?! (?:\s\S+){0,3} \s (?:to|that)\s | \stake\s )
         | (?:that|this|these|there) $ | (?:is|was|does|did) \s that ) \b
""")
# In "what breed is it", the noun belongs to the question word.
_WH_PHRASE = rule(rf"\b {EN_WH} (?:\s[a-z]+){{0,3}}? (?=\s{EN_AUXILIARY}\b)")
_HAS_SUBJECT = rule(r"\b (?: i | we | you | who ) \b | ^ what \s \w+ \s $")


def is_follow_up(question: str) -> bool:
    """True only when sure: mixing the last turn into a question that stands alone spoils its search."""
    line = " ".join(words_of(normalise(question)))
    if _ELLIPSIS.match(line):
        return True
    pronoun = _PRONOUN.search(line)
    if pronoun is None:
        return False
    # Any word before the pronoun may be what it stands for, except the verb in "why did we choose it".
    before = line[: pronoun.start()]
    return len(content_words(_WH_PHRASE.sub("", before))) <= bool(_HAS_SUBJECT.search(before))
