import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.chunking import Chunk, chunk_markdown, chunk_plain, markdown_title
from memory.core.text import count_tokens

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)

HEADER = "| City | Code |\n|---|---|"


def texts(chunks):
    return [chunk.text for chunk in chunks]


def test_a_section_is_the_heading_path_below_the_title():
    text = "# Guide\nWelcome.\n## Install\n### *Linux*\nUse **apt**.\n\nUsage\n-----\nRun it.\n# FAQ\nAsk."

    assert chunk_markdown(text, 50) == [
        Chunk("Welcome.", None),
        Chunk("Use **apt**.", "Install › Linux"),
        Chunk("Run it.", "Usage"),
        Chunk("Ask.", "FAQ"),
    ]


def test_a_hash_inside_a_code_fence_is_not_a_heading():
    code = "```sh\n# install\n\nmake\n```"

    assert chunk_markdown(f"## Build\n{code}\n", 50) == [Chunk(code, "Build")]


def test_a_heading_with_nothing_under_it_keeps_its_words():
    assert chunk_markdown("## Ship on Friday\n## Notes\nNone.", 50)[0] == Chunk(*["Ship on Friday"] * 2)
    assert chunk_markdown("# Only a title", 50) == [Chunk("Only a title", None)]


def test_a_long_paragraph_above_a_rule_stays_in_the_body():
    text = "It goes on. " * 30 + "\n---"

    assert chunk_markdown(text, 400) == [Chunk(text, None)]


def test_link_definitions_are_kept():
    assert texts(chunk_markdown("[a]: /one\n## Links\n[b]: /two\n", 50)) == ["[a]: /one", "[b]: /two"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ntags: [a]\ntitle: "Plan: 2026"\n---\n# Other', "Plan: 2026"),
        ('---\ntitle: ""\n---\n# Fallback', "Fallback"),
        ("회의록\r\n===\r\n본문", "회의록"),
        ("```\n# comment\n```\n## Second level", None),
    ],
)
def test_the_title_comes_from_front_matter_or_the_first_top_heading(text, title):
    assert markdown_title(text) == title


def test_front_matter_that_says_more_than_the_title_is_a_chunk():
    fields = "title: Plan\nowner: Ines\ntags: [shed, paint]"

    assert chunk_markdown(f"---\n{fields}\n---\nText.", 50) == [
        Chunk(fields, "Front matter"),
        Chunk("Text.", None),
    ]


@pytest.mark.parametrize(("heading", "section"), [("Plan", None), ("Budget", "Budget")])
def test_a_top_heading_is_a_section_unless_it_repeats_the_declared_title(heading, section):
    assert chunk_markdown(f"---\ntitle: Plan\n---\n# {heading}\nText.", 50) == [Chunk("Text.", section)]


@pytest.mark.parametrize("block", ["- one two\n- three four", f"{HEADER}\n| a | b |", "```\na\n\nb\n```"])
def test_a_block_that_fits_stays_whole(block):
    assert texts(chunk_markdown(f"Look here.\n\n{block}", count_tokens(block))) == ["Look here.", block]


def test_a_long_list_is_split_between_items():
    items = [f"- Item {number}. It has\n  two lines." for number in range(4)]

    assert texts(chunk_markdown("\n".join(items), 24)) == ["\n".join(items[:2]), "\n".join(items[2:])]


def test_a_long_table_is_split_between_rows_under_a_repeated_header():
    rows = [f"| Seoul | {number} |" for number in range(4)]

    chunks = chunk_markdown("\n".join([HEADER, *rows]), count_tokens(HEADER) + 12)

    assert texts(chunks) == ["\n".join([HEADER, *rows[:2]]), "\n".join([HEADER, *rows[2:]])]


@pytest.mark.parametrize("chunk", [chunk_markdown, chunk_plain])
def test_wrapped_prose_is_split_between_sentences(chunk):
    text = "We met Dr. Kim in Seoul. She wraps\nher lines like this."

    assert texts(chunk(text, 12)) == ["We met Dr. Kim in Seoul.", "She wraps\nher lines like this."]


def test_plain_text_has_paragraphs_but_no_headings():
    assert chunk_plain("# One.\r\n\r\nTwo. Three.", 5) == [Chunk("# One.", None), Chunk("Two. Three.", None)]


@quick
@given(st.text(st.sampled_from("ab가.!? \n\t\u2028😀") | st.characters(codec="utf-8")), st.integers(1, 20))
def test_plain_chunks_fit_and_hold_the_text_exactly_once(text, limit):
    chunks = texts(chunk_plain(text, limit))

    assert all(0 < count_tokens(chunk) <= limit for chunk in chunks)
    assert "".join("".join(chunks).split()) == "".join(text.split())


LINES = ["", "@ @. @ @!", "## @", "### @", "#", "===", "- @", "  - @ @", "> @", "```", "    @", "[@]: /@"]
LINES += ["| a | b |\n|-|-|", "| @ | @ @ @ |", "<div>@", "-", "@\u2028@"]


@quick
@given(st.lists(st.sampled_from(LINES), max_size=30), st.integers(2, 40))
def test_markdown_chunks_fit_and_lose_no_word(lines, limit):
    numbers = iter(range(1000))
    text = re.sub("@", lambda _: f"w{next(numbers)}", "\n".join(lines))

    chunks = chunk_markdown(text, limit)

    assert all(0 < count_tokens(chunk.text) <= limit for chunk in chunks)
    kept = " ".join([markdown_title(text) or "", *(f"{chunk.section} {chunk.text}" for chunk in chunks)])
    assert set(re.findall(r"w\d+", kept)) == set(re.findall(r"w\d+", text))
    in_bodies = re.findall(r"w\d+", " ".join(texts(chunks)))
    assert len(in_bodies) == len(set(in_bodies))
