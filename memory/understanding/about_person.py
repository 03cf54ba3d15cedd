"""Tells what a person says about themselves from what they say about the project that they are in.

When unsure it says no: a note that stays in one project costs less than one that misleads all the others.
"""

import re

from memory.core.language.patterns import EN_PAST, KO_PAST, KO_WORD_END, Cue, normalise
from memory.understanding.cues import DECISION, ERROR, INTENTION

_THEIR_OWN = Cue(
    """^i, ^my, ^the user(?:'s| [a-z]+s(?! (?:is|are))), ^user(?:'s| is| has),
    ^(?:user )?(?:prefers|likes|dislikes)""",
    f"^(?:나는?|난|저는|전|내|제|사용자[는의]){KO_WORD_END}",
)
_THE_WORK = Cue(
    rf"""this, these, here, repo, repository, project, codebase, today, (?:am|is|are) [a-z]+ing,
    ^(?:i|(?:the )?user) (?:(?:just|have|has|already|also) )?{EN_PAST},
    ^(?:i|(?:the )?user) (?:do not |does not )?(?:want|need|think|guess|mean|see|get|can|would like)s?""",
    f"여기, 이 (?:프로젝트|저장소|레포|코드), 이번, 지금, 오늘, {KO_PAST}, 고 싶, 것 같",
)
_NAMES_CODE = re.compile(r"[`/\\]|\w[._]\w|\w\(")


def is_about_the_person(text: str) -> bool:
    said = normalise(text)
    about_the_work = any(cue.found_in(said) for cue in (_THE_WORK, DECISION, INTENTION, ERROR))
    return _THEIR_OWN.found_in(said) and not (about_the_work or _NAMES_CODE.search(said))
