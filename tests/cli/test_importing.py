import json

from tests.importing.samples import gpt_chat, gpt_instructions, gpt_message, zipped


def test_a_dry_run_shows_the_format_mapping_and_lifetime_and_writes_nothing(memloupe, tmp_path):
    file = tmp_path / "notes.csv"
    file.write_text("Remark;Day\nThe vet is on Elm Street;03/04/2026\n")
    chosen = ("--column", "text=Remark", "--column", "time=Day")

    ambiguous = memloupe("import", file, *chosen)
    shown = memloupe("import", file, *chosen, "--date-order", "dmy", "--dry-run").out

    assert (ambiguous.code, "line 2" in ambiguous.err) == (1, True)
    for expected in ("1 to store", "Table, 2026-04-03", "text=Remark, time=Day", "long, until"):
        assert expected in shown
    assert memloupe("import", "--list", "--json").json == {"imports": []}


def test_a_folder_with_a_broken_file_is_imported_listed_and_exits_with_1(memloupe, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/rent.md").write_text("The rent is 900 euros.")
    (tmp_path / "notes/cut.json").write_text('[{"role": "user", "content": "I row."}, {')

    ran = memloupe("import", tmp_path / "notes", "--json")

    assert (ran.code, ran.json["stored"], "cut.json is cut off" in ran.err) == (1, 1, True)
    assert memloupe("import", "--list").out.startswith(ran.json["files"][0]["receipt_id"])


def test_a_chat_export_can_be_distilled_with_what_was_saved(memloupe, tmp_path):
    chat = gpt_chat(gpt_instructions("A night nurse.", ""), gpt_message("user", "I am allergic to sesame."))
    file = tmp_path / "export.zip"
    file.write_bytes(zipped({"conversations.json": [chat]}))

    assert "--saved: A night nurse." in memloupe("import", file, "--dry-run").out
    assert "1 card, 1 message archived" in memloupe("import", file, "--saved", "--distil").out
    stats = memloupe("stats", "--json").json
    assert (stats["live"], stats["archived"]) == (2, 1)


def test_each_of_a_tools_users_can_stay_a_user_and_be_exported(memloupe, tmp_path):
    file = tmp_path / "mem0.json"
    file.write_text(json.dumps([{"memory": f"Keeps {pets}.", "user_id": pets} for pets in ("bees", "hens")]))

    files = memloupe("import", file, "--keep-users", "--json").json["files"]
    _, line = memloupe("export", "-", "--user", "hens").out.splitlines()

    assert [(part["user"], part["stored"]) for part in files] == [("bees", 1), ("hens", 1)]
    assert json.loads(line)["text"] == "Keeps hens."


def test_an_import_is_undone_and_erased_by_its_receipt(memloupe, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("text\nThe share price is $40 right now\n")
    (imported,) = memloupe("import", rows, "--json").json["files"]

    assert imported["expiring_early"] == 1
    assert memloupe("undo", imported["receipt_id"], "--erase", "--json").json["memories"] == 1
    assert "Nothing of that import" in memloupe("undo", imported["receipt_id"], "--erase").err
