QUERY = "When does the ferry to Jeju leave?"
FERRY = "The ferry to Jeju leaves at 9:40 from pier 2."


def test_a_refused_write_is_explained_and_its_fix_applied(memloupe, engine):
    engine.remember(FERRY, source_type="web")

    looked = memloupe("why-not", QUERY, "pier 2")
    assert "refused: The store gate refused it. Web text needs" in looked.out
    assert "Fix: Store it anyway" in looked.out
    assert engine.stats().live == 0

    assert memloupe("why-not", QUERY, "pier 2", "--apply", "--json").json["applied"]["created"] == 1
    assert memloupe("why-not", QUERY, "pier 2", "--json").json["stage"] == "retrieved"


def test_a_fix_that_changes_settings_is_only_shown(memloupe):
    memloupe("remember", FERRY)
    blue = memloupe("remember", "The ferry is painted blue.", "--json").json["memory_id"]

    ran = memloupe("why-not", QUERY, blue, "-k", 1, "--apply", "--json")

    assert (ran.json["stage"], ran.json["fix"]["policy"], ran.json["applied"]) == ("cut_by_k", {"k": 2}, None)
    assert "Not applied" in ran.err
    stranger = memloupe("why-not", QUERY, blue, "--user", "omar")
    assert (stranger.code, stranger.out) == (1, "")
    assert "No memory has the id" in stranger.err
