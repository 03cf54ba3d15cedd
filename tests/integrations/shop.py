"""A small app on the real mem0, with four faults planted in it. The browser test also runs it as a module."""

from contextlib import contextmanager

from benchmarks.rival import open_rival

FACTS = [
    ("alice", "Is allergic to peanuts", "health"),
    ("alice", "Prefers window seats on flights", "travel"),
    ("alice", "Flies to Lisbon every spring", "travel"),
    ("alice", "Hates overnight flights", "travel"),
    ("alice", "Collects air miles with Aurora", "travel"),
    ("alice@shop.example", "Has a beagle called Biscuit", "pets"),
    ("bob", "Drives a red van", "cars"),
]
ALICE = {"user_id": "alice"}
# The stage that each must be given: the query, its other arguments, and words of what it misses.
FAULTS = {
    "filtered": ("What is she allergic to?", {"filters": ALICE | {"topic": "food"}}, "peanut allergy"),
    "other_user": ("What is her dog called?", {"filters": ALICE}, "Biscuit"),
    "cut_by_k": ("Which seats does she like on flights?", {"filters": ALICE, "top_k": 2}, "air miles"),
    "never_stored": ("What is her shoe size?", {"filters": ALICE}, "shoe size"),
}


@contextmanager
def shop_memory(embedder):
    with open_rival(embedder) as rival:
        for user, text, topic in FACTS:
            rival.memory.add(text, user_id=user, metadata={"topic": topic}, infer=False)
        yield rival.memory
