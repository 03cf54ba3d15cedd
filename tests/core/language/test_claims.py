from itertools import combinations

import pytest

from memory.core.language.claims import claim_of, plainly_differ, restates, revalues


@pytest.mark.parametrize(
    "wordings",
    [
        ["I like my coffee black", "I prefer black coffee", "Black coffee is my favourite"],
        ["I don't like cilantro", "I'm not a fan of cilantro"],
        ["I prefer aisle seats", "I always pick an aisle seat on flights"],
        ["My dog is called Bori", "My dog's name is Bori"],
        ["The budget is $5,000", "Actually the budget is $5000"],
        ["매운 음식은 안 좋아해", "저는 매운 음식을 좋아하지 않아요"],
    ],
)
def test_wordings_of_one_claim_restate_each_other(wordings):
    assert all(restates(one, other) for one, other in combinations(map(claim_of, wordings), 2))


@pytest.mark.parametrize(
    "texts",
    [
        ("dana is allergic to peanuts", "I am allergic to peanuts"),
        ("My sister is allergic to peanuts", "I am allergic to peanuts"),
        ("Dana owes Omar money", "Omar owes Dana money"),
        ("I like Dana", "Dana likes me"),
        ("my sister likes my boss", "my boss likes my sister"),
        ("I prefer tea to coffee", "I prefer coffee to tea"),
        ("I like tea but not coffee", "I like coffee but not tea"),
        ("I like chocolate", "I like chocolate milk"),
        ("I like eating fish", "I like drinking fish"),
        ("I lived in Lisbon", "I live in Lisbon"),
        ("I have a dog", "I love dogs"),
        ("I can swim", "I can't swim"),
        ("I never drink coffee at night", "I never drink coffee"),
        ("The flight to Lisbon is cancelled", "The flight from Lisbon is cancelled"),
        ("The key is in the drawer", "The key is on the drawer"),
        ("I code in C++", "I code in C#"),
        ("Pump 3 is broken", "Pump 4 is broken"),
        ("I ran 5 km on Monday", "I ran 8 km on Friday"),
        ("민수는 땅콩 알레르기가 있어", "지영은 땅콩 알레르기가 있어"),
        ("민수가 지영을 좋아해", "지영이 민수를 좋아해"),
        ("커피보다 차가 좋아", "차보다 커피가 좋아"),
    ],
)
def test_two_claims_in_nearly_the_same_words_neither_repeat_nor_update_each_other(texts):
    one, other = map(claim_of, texts)

    assert not restates(one, other)
    assert not revalues(one, other)


@pytest.mark.parametrize(
    "texts",
    [
        ("The standup is at 9:30", "The standup is at 10:00"),
        ("The standup is at 9 am", "The standup is at 9 pm"),
        ("The dentist appointment is on Tuesday", "The dentist appointment is on Thursday"),
        ("The budget is $5,000", "The budget is $7,500"),
        ("The API runs on v2.1", "The API runs on v2.2"),
        ("부산 출장은 3월 14일이다", "부산 출장은 3월 21일이다"),
        ("회의는 화요일이야", "회의는 목요일이야"),
    ],
)
def test_another_number_or_date_is_an_update_and_no_duplicate(texts):
    one, other = map(claim_of, texts)

    assert revalues(one, other)
    assert not restates(one, other)


@pytest.mark.parametrize(
    ("texts", "plainly"),
    [
        (("Dana can't eat peanuts", "Omar is allergic to peanuts"), True),
        (("Dana is allergic to peanuts", "Dana is allergic to shellfish"), True),
        (("I cycle to work", "I commute by bike"), False),
    ],
)
def test_another_person_or_thing_is_no_matter_of_opinion(texts, plainly):
    assert plainly_differ(*map(claim_of, texts)) is plainly
