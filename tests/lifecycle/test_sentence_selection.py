"""Which sentences a card keeps when no model writes it."""

import pytest

PLACES = [f"{first}{last}" for first in ("Ash", "Elm", "Oak", "Fir") for last in ("by", "ford", "ham", "ton")]
CHATTER = {
    "en": (
        "That sounds amazing, you should be so proud! I moved my studio to {place} on {n} May. "
        "It feels really great, and I am so happy about it all. Your support means a lot."
    ),
    "ko": (
        "너 정말 대단하다, 진짜 최고야! 나는 5월 {n}일에 작업실을 {place}로 옮겼어. "
        "기분이 너무 좋고 정말 행복해. 네가 항상 응원해 줘서 마음이 든든하고 고마워."
    ),
}


@pytest.fixture
def summarise(engine, scope):
    def cards_text():
        plan = engine.plan("summarize", scope=scope)
        engine.apply(plan, scope=scope)
        return "\n".join(card.text for card in plan.created)

    return cards_text


@pytest.fixture
def chat(engine, scope):
    def say_a_lot(language="en"):
        for n, place in enumerate(PLACES, start=1):
            text = CHATTER[language].format(place=place, n=n)
            engine.remember(text, scope=scope, tier="short", speaker=("Dana", "Omar")[n % 2])

    return say_a_lot


@pytest.mark.parametrize("language", CHATTER)
def test_a_long_chat_keeps_its_news_within_a_third_of_its_tokens(engine, scope, chat, summarise, language):
    chat(language)
    assert min(memory.importance for memory in engine.find(scope=scope)) >= 0.6
    before = engine.stats(scope=scope).tokens

    kept = summarise()

    assert engine.stats(scope=scope).tokens <= 0.33 * before
    assert sum(place in kept for place in PLACES) >= 14


def test_what_is_vital_or_vouched_for_survives_a_long_chat(engine, scope, chat, summarise):
    chat()
    vital, vouched_for = "I am allergic to nuts.", "It is that one. You know it."
    engine.remember(vital, scope=scope, tier="short", speaker="Dana")
    engine.remember(vouched_for, scope=scope, tier="short", speaker="Omar", importance=0.7)
    assert {f"Dana: {vital}", f"Omar: {vouched_for}"} <= set(summarise().splitlines())


@pytest.mark.parametrize(("speaker", "count"), [("Dana", 6), (None, 16)])
def test_a_handful_of_important_messages_and_any_number_of_notes_are_kept_whole(
    engine, scope, summarise, speaker, count
):
    notes = [
        f"The nightly export for the warehouse in {p} failed with a timeout error." for p in PLACES[:count]
    ]
    for note in notes:
        engine.remember(note, scope=scope, tier="work", speaker=speaker)
    kept = summarise()
    assert [note for note in notes if note not in kept] == []
