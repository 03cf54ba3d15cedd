"""Properties that hold whatever is typed."""

from datetime import UTC

from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.language.attributes import asked_attributes, contradicts
from memory.core.language.dates import event_time
from memory.core.language.overview import overview_of
from memory.core.language.signals import assess, entities
from memory.core.language.speech import is_follow_up, split_message
from memory.core.masking import mask_secrets

# Random characters never reach a rule, so texts are also built from the words that rules look for.
PIECES = """
    I my is live in love where do it 31 0
    Feb may next week friday 2026-02-30 tomorrow password token pin hunter2
    = : " ' ? , . :// @ & [secret] Bearer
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
def test_statements_and_entities_are_the_users_own_words(text):
    found = [*split_message(text).statements, *entities(text)]
    assert all(word in text for phrase in found for word in phrase.split())


@quick
@given(texts)
def test_a_text_agrees_with_itself(text):
    assert not contradicts(text, text)


@quick
@given(texts)
def test_surrounding_space_does_not_change_a_question(text):
    assert is_follow_up(f" {text} ") == is_follow_up(text)
    assert asked_attributes(f" {text} ") == asked_attributes(text)
