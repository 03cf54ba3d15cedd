import pytest

from memory import MemloupeError
from memory.importing.items import DateOrder
from tests.importing.samples import drafts, read, reasons, texts

CLEAN = """text,date,speaker,importance
"I moved, at last",2026-03-14,Zoë,0.75
The vet is Omar,2026-04-03,민아,0.5
"""


def table(content, **choices):
    return read(content, "a.csv", **choices)


def times(*cells, **choices):
    rows = "".join(f'a,"{cell}"\n' for cell in cells)
    return [f"{draft.occurred_at:%Y-%m-%d %H:%M}" for draft in drafts(table(f"text,date\n{rows}", **choices))]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        f"Notes\nSaved on Monday,,,\n\n{CLEAN}\n,,,\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("text,date,speaker,importance", " TEXT ,Date (UTC),Speaker,Importance"),
        CLEAN.replace("0.75", "75%").replace("2026-03-14", "46095"),
        "sep=;\n내용;날짜;작성자;중요도\nI moved, at last;14.03.2026;Zoë;0,75\n"
        "The vet is Omar;3.4.2026;민아;,5",
        "Memory\tCreated at\tAuthor\tImportance\nI moved, at last\t3/14/2026\tZoë\t.75\n"
        "The vet is Omar\t4/3/2026\t민아\t０.５\n",
    ],
    ids=["bom", "utf-16", "title", "fenced", "header case", "spreadsheet", "semicolons", "tabs"],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(saved):
    assert drafts(table(saved)) == drafts(table(CLEAN))


def test_each_column_fills_its_field():
    draft, _ = drafts(table(CLEAN))
    assert (draft.text, draft.source.speaker, draft.importance) == ("I moved, at last", "Zoë", 0.75)
    assert str(draft.occurred_at) == "2026-03-14 00:00:00+00:00"


def test_korean_excel_and_its_unicode_text_are_tables():
    saved = "내용\t작성자\r\n땅콩 알레르기\t민아\r\n"
    assert (
        texts(table(saved.encode("cp949")))
        == texts(read(saved.encode("utf-16"), "a.txt"))
        == ["땅콩 알레르기"]
    )


@pytest.mark.parametrize(
    "cell",
    [
        "2026/3/14 15:05",
        "14-Mar-2026 3:05 PM",
        "March 14, 2026 15:05",
        "Sat, 14 Mar 2026 16:05:00 +0100",
        "2026. 3. 14. 오후 3:05",
        "2026년 3월 14일 오후 3시 5분",
        "3/14/26 3:05 pm",
        "26. 3. 14. 15:05",
        "14. 03. 2026. 15:05",
        "2026-03-14 20:35:00 +0530 IST",
        "Sat Mar 14 2026 20:35:00 GMT+0530 (IST)",
        "2026-03-15T00:05+09:00",
    ],
)
def test_a_time_is_the_same_however_it_is_spelled(cell):
    assert times(cell) == ["2026-03-14 15:05"]


def test_an_ambiguous_date_is_settled_by_its_column_or_by_choice_and_never_guessed():
    assert times("03/04/2026", "13/04/2026")[0] == "2026-04-03 00:00"
    assert times("03/04/2026", date_order=DateOrder.MDY) == ["2026-03-04 00:00"]
    for cells in (["03/04/2026"], ["03/04/2026", "13/04/2026", "04/13/2026"]):
        with pytest.raises(MemloupeError, match=r'line 2: the date "03/04/2026" is ambiguous.*date order'):
            times(*cells)


def test_the_mapping_can_be_changed_and_says_what_it_leaves_out():
    content = "note,answer,type\nAsk the landlord,The rent is 900,urgent\n"

    assert table(content).columns.mapping["kind"] is None
    assert "answer, type" in next(iter(table(content).notes)).text
    assert texts(table(content, columns={"text": "ANSWER"})) == ["The rent is 900"]
    with pytest.raises(MemloupeError, match=r"no column 'reply'.*note, answer, type"):
        table(content, columns={"text": "reply"})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Allergy,Age\nDana,peanuts,\nTotal,,34\n", ["Name: Dana; Allergy: peanuts"]),
        ("People,\nPet,Food\nBori,fish\nMomo,hay\n", ["Pet: Bori; Food: fish", "Pet: Momo; Food: hay"]),
        ("text\nI like tea, and coffee\nI row, badly\n", ["I like tea, and coffee", "I row, badly"]),
        ("I like tea, and coffee.\nI row.\n", ["I like tea, and coffee.", "I row."]),
        ("utterance,role\nI row.,user\nNote,user\n", ["utterance: I row.", "utterance: Note"]),
    ],
)
def test_a_table_with_no_text_column_or_no_header_loses_no_row(content, expected):
    assert texts(table(content)) == expected


def test_a_bad_row_is_skipped_by_its_line_and_a_missing_value_is_no_fault():
    rows = [
        '"Two\nlines",0.5',
        "Wide,0.5,extra",
        "Loud,7",
        ",0.5",
        '"Quoted" badly,1',
        "Unknown,#N/A",
        "Fine,1",
    ]

    reading = table("text,importance\n" + "\n".join(rows))

    assert texts(reading) == ["Two\nlines", "Loud", "Unknown", "Fine"]
    assert [skip.where for skip in reading.skips] == ["line 4", "line 6", "line 7"]


def test_a_cell_that_cannot_be_read_gives_way_to_the_default_with_a_note():
    reading = table("text,importance\nPaint the shed,Urgent\nOil the gate,4\nSow leeks,0.2\nBuy twine,60%\n")

    assert [draft.importance for draft in drafts(reading)] == [None, None, 0.2, 0.6]
    (note,) = reading.notes
    assert "2 cells of the column importance" in note.text
    assert 'line 2: "Urgent" is not a number' in note.text


def test_a_stray_quotation_mark_cannot_swallow_the_rows_below_it():
    with pytest.raises(MemloupeError, match=r"opens at line 2 .* line 4"):
        table('text,who\n"Paint the shed,Ada\nOil the gate,Bo\n"Sow leeks",Cy\nBuy twine,Di\n')


@pytest.mark.parametrize(
    "content",
    [
        "Date,Time,Note\n2026-03-14,15:05,a\n2026-03-15,,b",
        "Time,Date,Note\n3:05 PM,3/14/2026,a\n-,3/15/2026,b",
        "날짜,시간,내용\n26. 3. 14.,오후 3:05,a\n26. 3. 15.,,b",
        "Date,Time,Note\n46095,0.628472222,a\n46096,,b",
    ],
)
def test_a_date_column_and_a_time_column_make_one_moment(content):
    assert [f"{draft.occurred_at:%d %H:%M}" for draft in drafts(table(content))] == ["14 15:05", "15 00:00"]


def test_a_zone_name_that_several_zones_share_is_not_guessed_at():
    reading = table("text,time\na,2026-03-14 15:05 IST\nb,2026-03-14 15:05 CST\nc,2026-03-14 15:05 KST")

    assert [draft.occurred_at.hour for draft in drafts(reading)] == [6]
    assert "India, Ireland or Israel; write the offset" in reasons(reading)[0]


def test_a_table_of_messages_is_a_conversation():
    asked, answered = drafts(table("role,content\nUser,Where is it?\nassistant,In the shed.\n"))
    assert (asked.conversation, answered.position, answered.factuality) == (
        answered.conversation,
        1,
        "generated",
    )


def test_a_table_cut_off_inside_a_quotation_is_refused():
    with pytest.raises(MemloupeError, match=r"a\.csv is cut off.*line 4"):
        table(CLEAN + '"And then')


def test_a_preview_counts_every_row_and_those_that_will_expire_early(bring, engine, scope, set_policy):
    set_policy(chunk_tokens=50)
    long = " ".join(f"Shelf {number} holds the red boxes." for number in range(40))
    rows = ["I keep bees,", "I keep bees,", "thanks,", ",long", "The hall is big,short", f"{long},"]
    table = "\n".join(["text,tier", *rows, "The share price is $40 right now,"])

    preview, report = (bring(table, "rows.csv", dry_run=dry_run) for dry_run in (True, False))

    stored = engine.find(scope=scope)
    usual_end = max(memory.expires_at for memory in stored)
    for each in (preview, report):
        assert (each.total, each.stored, each.duplicates, each.refused, each.skipped) == (7, 4, 1, 1, 1)
        assert each.memories == len(stored) > each.stored
        assert each.expiring_early == sum(memory.expires_at < usual_end for memory in stored) == 2
