import pytest

from memory import MemloupeError
from memory.store.database.deployment import load_deployment


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_a_database_url_is_taken_as_hosts_hand_it_out(monkeypatch, scheme):
    monkeypatch.setenv(
        "MEMLOUPE_DATABASE_URL", f" {scheme}://me:hunter%402@db.example/memory?sslmode=require\n"
    )

    deployment = load_deployment()

    url = deployment.database
    assert (url.drivername, url.password, url.query) == (
        "postgresql+psycopg",
        "hunter@2",
        {"sslmode": "require"},
    )
    assert "hunter" not in repr(deployment)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@db.example/memory"),
        ("DATABASE_URL", "host=db.example password=hunter2"),
        ("DATABASE_URL", "postgresql://me:hunter2/memory"),
        ("DATABASE_URL", "postgresql://me:a@hunter2@db.example/memory"),
        ("QDRANT_URL", "qdrant.example:6333"),
        ("QDRANT_URL", "http://qdrant.example:port"),
        ("QDRANT_URL", "https://me:hunter2@qdrant.example"),
        ("QDRANT_URL", "https://qdrant.example?api-key=hunter2"),
        ("QDRANT_API_KEY", "hunter2\nhunter2"),
        ("QDRANT_SHARDS", "0"),
        ("QDRANT_REPLICAS", "two"),
    ],
)
def test_a_bad_setting_is_named_and_its_secret_is_not(monkeypatch, variable, value):
    monkeypatch.setenv(f"MEMLOUPE_{variable}", value)

    with pytest.raises(MemloupeError, match=f"MEMLOUPE_{variable} cannot be used") as refused:
        load_deployment()

    assert "hunter2" not in str(refused.value)
