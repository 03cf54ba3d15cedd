from dataclasses import replace

import pytest

from memory.sandbox.demo_retriever import DemoRetriever
from memory.sandbox.story import DEMOS, story
from memory.watching.why_not import why_not


@pytest.mark.parametrize("language", DEMOS)
def test_each_of_a_demos_watched_searches_shows_another_fault(language):
    tool = story(language).other_tool
    retriever = DemoRetriever(tool)

    def stage(search):
        call = replace(retriever.usual_call(search.query, ""), filters=search.filters)
        return why_not(retriever, call, words=search.expect, record_id=None).stage

    assert list(map(stage, tool.searches)) == ["other_user", "cut_by_k", "never_stored", "filtered"]
