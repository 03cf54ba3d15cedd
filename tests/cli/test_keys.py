import pytest


def test_a_key_is_shown_once_listed_and_revoked(memloupe, folder):
    made = memloupe("keys", "create", "laptop", "--tenant", "acme", "--user", "mina")
    key = made.out.strip()

    listing = memloupe("keys", "--json")
    [listed] = listing.json["keys"]
    assert (listed["name"], listed["tenant"], listed["user"], listed["revoked_at"]) == (
        "laptop",
        "acme",
        "mina",
        None,
    )
    assert key not in listing.out + made.err
    assert memloupe("keys", "list", "--tenant", "globex", "--json").json == {"keys": []}
    assert "revoked" in memloupe("keys", "revoke", listed["id"]).out
    assert "revoked" in memloupe("keys").out

    assert memloupe("remember", f"Call the API with {key} from now on.", "--json").json["outcome"] == "stored"
    assert key[-20:].encode() not in b"".join(path.read_bytes() for path in folder.glob("memloupe.db*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create"], "keys create NAME"),
        (["create", "x", "--tenant", " "], "not blank"),
        (["revoke", "nothing"], "No key has that id"),
        (["list", "--user", "mina"], "for a new key"),
    ],
)
def test_a_mistake_is_named(memloupe, arguments, cause):
    ran = memloupe("keys", *arguments)

    assert ran.code != 0
    assert cause in ran.err
