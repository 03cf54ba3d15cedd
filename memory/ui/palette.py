"""One colour for each idea, wherever it appears."""

from memory.core.record import Tier
from memory.core.trace import Verdict

TIERS = {Tier.SHORT: "#f0a020", Tier.WORK: "#14b8a6", Tier.LONG: "#6366f1"}
EXPIRED = "#98a0b3"
MARK = "#1c2030"

ACCENT, GOOD, UNSURE, BAD = "var(--accent)", "var(--good)", "var(--unsure)", "var(--bad)"
VERDICTS = {Verdict.ANSWER: GOOD, Verdict.SEARCH_MORE: UNSURE, Verdict.ASK_USER: BAD}
