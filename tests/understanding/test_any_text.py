"""Properties that hold whatever is typed."""

from datetime import UTC

from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.language.dates import event_time
from memory.core.language.entities import entities
from memory.core.masking import mask_secrets
from memory.core.message import Message
from memory.understanding.follow_up import is_follow_up
from memory.understanding.overview import overview_of
from memory.understanding.rules import RuleReader
from memory.understanding.signals import assess

# Random characters never reach a rule, so texts are also built from the words that rules look for.
PIECES = """
    I my is live in love where do it 31 0
    Feb may next week friday 2026-02-30 tomorrow password token pin hunter2
    = : " ' ? , . :// @ & [secret] Bearer no wait forget if said and too she
    내 이름은 야 어디 살아 3월 99일 다음 주 화요일 비밀번호는 좋아해 ㅋㅋ
"""
pieces = st.lists(st.sampled_from(PIECES.split()), max_size=10)
texts = st.text(max_size=60) | pieces.map(" ".join) | pieces.map("".join)
moments = st.datetimes(timezones=st.just(UTC))
quick = settings(derandomize=True, max_examples=200, deadline=None)


@quick
@given(texts, moments)
def test_scores_are_shares(text, now):
    signals = assess(text, now)
    assert 0 <= signals.importance <= 1
    assert 0 <= signals.quality <= 1


@quick
@given(texts, moments)
def test_events_are_ahead_and_periods_run_forwards(text, now):
    event, overview = event_time(text, now), overview_of(text, now)
    assert event is None or event.date() >= now.date()
    assert overview is None or overview.period is None or overview.period[0] < overview.period[1]


@quick
@given(texts)
def test_masking_twice_is_masking_once(text):
    masked = mask_secrets(text)
    assert mask_secrets(masked) == masked


@quick
@given(texts)
def test_entities_are_the_users_own_words(text):
    assert all(word in text for name in entities(text) for word in name.split())


@quick
@given(texts, texts, moments)
def test_a_reading_holds_every_word_of_the_message_in_order(text, before, now):
    reading = RuleReader().read(text, [Message("user", before)], now)

    read = "".join(sentence.text for sentence in reading.sentences)
    assert list(filter(str.isalnum, read)) == list(filter(str.isalnum, text))


@quick
@given(texts)
def test_surrounding_space_does_not_change_a_question(text):
    assert is_follow_up(f" {text} ") == is_follow_up(text)
