import unicodedata

import pytest

from memory import MemloupeError
from memory.importing.items import DateOrder
from tests.importing.samples import counts, drafts, read, texts, zipped

ANDROID = """3/14/26, 9:00\u202fAM - Messages and calls are end-to-end encrypted.
3/14/26, 9:01\u202fAM - Ines changed the group name to "Plot 9: spring"
3/14/26, 3:05\u202fPM - Ines: Bring these:

twine: 20 m
3/14/26, 3:06\u202fPM - Omar: <Media omitted>
3/14/26, 3:07\u202fPM - Omar: This message was deleted
4/2/26, 12:10\u202fAM - Omar: The shed is locked <This message was edited>
"""
IPHONE = """[14.03.26, 09:00:00] Plot 9: \u200eNachrichten und Anrufe sind verschlüsselt.
[14.03.26, 15:05:00] Ines: Bring these:

twine: 20 m
\u200e[14.03.26, 15:06:00] Omar: \u200eBild weggelassen
[02.04.26, 00:10:00] ~\u202fOmar: The shed is locked \u200e<attached: 0001-PHOTO.jpg>
"""
KAKAO_WINDOWS = """텃밭 님과 카카오톡 대화
저장한 날짜 : 2026-04-03 10:00:00

--------------- 2026년 3월 14일 토요일 ---------------
[Ines] [오후 3:05] Bring these:

twine: 20 m
Omar님이 들어왔습니다.
[Omar] [오후 3:06] 사진 2장
--------------- Thursday, April 2, 2026 ---------------
[Omar] [12:10 AM] The shed is locked
"""
KAKAO_ANDROID = """텃밭 2 님과 카카오톡 대화
저장한 날짜 : 2026년 4월 3일 오전 10:00


2026년 3월 14일 오후 3:04
2026년 3월 14일 오후 3:04, Ines님이 Omar님을 초대했습니다.
2026년 3월 14일 오후 3:05, Ines : Bring these:

twine: 20 m

2026년 4월 2일 오전 12:10
2026년 4월 2일 오전 12:10, Omar : The shed is locked
"""
KAKAO_IPHONE = """Talk_2026.4.3 10:00-1.txt
Date Saved : Apr 3, 2026 at 10:00

Saturday, March 14, 2026
Mar 14, 2026 at 15:04: Ines invited Omar.
Mar 14, 2026 at 15:05, Ines : Bring these:

twine: 20 m

2026년 4월 2일 목요일
2026. 4. 2. 오전 12:09, Omar : 이모티콘
2026. 4. 2. 오전 12:10, Omar : The shed is locked
"""


@pytest.mark.parametrize(
    ("content", "form", "skipped"),
    [
        (ANDROID, "whatsapp", 4),
        (IPHONE, "whatsapp", 2),
        (KAKAO_WINDOWS, "kakaotalk", 3),
        (KAKAO_ANDROID, "kakaotalk", 2),
        (KAKAO_IPHONE, "kakaotalk", 3),
    ],
    ids=["android", "iphone", "kakao windows", "kakao android", "kakao iphone"],
)
def test_each_message_has_its_speaker_and_time_and_the_apps_own_words_are_skipped(content, form, skipped):
    resaved = unicodedata.normalize("NFD", content).replace("\n", "\r\n").replace(" ", "\xa0")
    reading = read(content, "a.txt")

    assert drafts(read(resaved.encode("utf-8-sig"), "a.txt")) == drafts(reading)
    assert [(d.source.speaker, f"{d.occurred_at:%Y-%m-%d %H:%M}", d.text) for d in drafts(reading)] == [
        ("Ines", "2026-03-14 15:05", "Bring these:\n\ntwine: 20 m"),
        ("Omar", "2026-04-02 00:10", "The shed is locked"),
    ]
    assert (reading.format, len(reading.skips), len(reading.conversations)) == (form, skipped, 2)


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2026 15:05 -",
        "14/3/26, 3:05 p. m. -",
        "14-03-26 15:05 -",
        "14.3.2026 klo 15.05 -",
        "26. 3. 14. 오후 3:05 -",
        "[2026-03-14 15:05:00]",
    ],
)
def test_whatsapp_writes_the_time_as_the_phone_does(stamp):
    (draft,) = drafts(read(f"{stamp} Ines: I sowed the leeks", "WhatsApp Chat with Ines.txt"))
    assert f"{draft.occurred_at:%Y-%m-%d %H:%M}" == "2026-03-14 15:05"


def test_a_chat_whose_dates_do_not_show_their_order_asks_for_it():
    chat = "3/4/26, 09:30 - Ines: I sowed the leeks"
    with pytest.raises(MemloupeError, match=r"line 1: .*choose a date order"):
        read(chat, "a.txt")
    assert drafts(read(chat, "a.txt", date_order=DateOrder.DMY))[0].occurred_at.month == 4


@pytest.mark.parametrize(
    "content",
    [
        "[2026-03-14 15:05:00] pump.ERROR: It ran dry",
        "14/03/2026 09:30 - Sowed leeks\n15/03/2026 10:00 - Rain\n16/03/2026 08:00 - Bought: twine",
        "Ines wrote this:\n14/03/2026 09:30 - Ines: I sowed the leeks",
    ],
    ids=["log", "diary", "quotation"],
)
def test_other_text_with_times_in_it_stays_a_document(content):
    reading = read(content, "a.txt")
    assert (reading.format, "\n".join(texts(reading)).split()) == ("text", content.split())


def test_a_later_export_of_the_same_chat_adds_only_what_is_new(bring, engine, scope):
    bring(zipped({"_chat.txt": IPHONE, "0001-PHOTO.jpg": b"\xff\xd8"}), "WhatsApp Chat - Plot 9.zip")

    again = bring(IPHONE + "[03.04.26, 08:00:00] Ines: The key is under the blue pot", "renamed.txt")

    assert counts(again)[:2] == (1, 2)
    assert engine.recall("Where is the key?", scope=scope).evidence[0].memory.source.speaker == "Ines"
