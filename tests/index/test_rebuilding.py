"""Whatever happens to the index, it is rebuilt from SQL, and no model is asked."""

import shutil
from contextlib import closing, contextmanager

import numpy as np
import pytest

from memory.core.plan import Change
from memory.index.local_index import EmbeddedIndex
from memory.index.shard import Shard
from memory.index.sparse import query_vector
from memory.store.database.store import DATABASE_FILE, Store
from tests.store.records import MINA, put, record, write

VECTORS = dict(zip(("apple", "banana", "cherry"), np.eye(3, dtype=np.float32), strict=True))


@contextmanager
def opened(folder):
    """A store and its index. There is no model here to call."""
    with closing(Store.in_folder(folder)) as store, closing(EmbeddedIndex(store, folder / "index")) as index:
        yield store, index


def add(store, word):
    return put(store, record(word), vectors=VECTORS)[0]


def known(index):
    """The words that the index finds, by keyword and by vector alike."""
    index.catch_up()
    by_keyword = {word for word in VECTORS if index.nearest(MINA, query_vector(word), limit=9)}
    best = {word: index.nearest(MINA, vector, limit=1) for word, vector in VECTORS.items()}
    assert by_keyword == {word for word, hits in best.items() if hits and hits[0][1] > 0.99}
    return by_keyword


@pytest.fixture
def apple(folder):
    """The one memory of a store whose index was built and closed."""
    with opened(folder) as (store, index):
        memory = add(store, "apple")
        index.catch_up()
    return memory


def files(root):
    return [path for path in (root / "0").rglob("*") if path.is_file()]


def delete_all(root):
    shutil.rmtree(root)


def delete_files(root):
    for file in files(root):
        file.unlink()


def delete_segments(root):
    shutil.rmtree(root / "0" / "segments")


def truncate(root):
    for file in files(root):
        file.write_bytes(b"")


def overwrite_vectors(root):
    for file in root.rglob("*.mmap"):
        with file.open("r+b") as vectors:
            vectors.write(b"\x7f" * 64)


def overwrite_seal(root):
    (root / "0.seal").write_bytes(b"\xff\x00")


@pytest.mark.parametrize("damage", [delete_all, delete_segments, truncate, overwrite_vectors, overwrite_seal])
def test_damage_while_closed(folder, apple, damage):
    damage(folder / "index")
    with opened(folder) as (_, index):
        assert known(index) == {"apple"}


@pytest.mark.parametrize("damage", [delete_all, delete_files, delete_segments])
def test_deletion_while_open(folder, damage):
    with opened(folder) as (store, index):
        add(store, "apple")
        index.catch_up()
        damage(folder / "index")
        add(store, "banana")
        assert known(index) == {"apple", "banana"}
        damage(folder / "index")

    with opened(folder) as (_, index):
        assert known(index) == {"apple", "banana"}


def test_a_folder_that_was_deleted_and_taken_by_another_is_left_to_it(folder, apple):
    with opened(folder) as (store, first):
        first.catch_up()
        shutil.rmtree(folder / "index")
        with opened(folder) as (_, second):
            second.catch_up()
            add(store, "banana")

            assert known(first) == known(second) == {"apple", "banana"}
            assert (folder / "index" / "1").is_dir()

    with opened(folder) as (_, index):
        assert known(index) == {"apple", "banana"}


def test_a_sound_index_catches_up_and_is_not_rebuilt(folder, apple, monkeypatch):
    monkeypatch.delattr(Shard, "create")
    with opened(folder) as (store, index):
        add(store, "banana")
        assert known(index) == {"apple", "banana"}
        write(store, Change(apple, None))
        assert known(index) == {"banana"}


@pytest.mark.parametrize("edits_since", [(), ("cherry",)])
def test_an_older_database_is_restored(folder, apple, edits_since):
    backup = (folder / DATABASE_FILE).read_bytes()
    with opened(folder) as (store, index):
        write(store, Change.edit(apple, text="banana"), vectors=VECTORS)
        assert known(index) == {"banana"}

    (folder / DATABASE_FILE).write_bytes(backup)

    with opened(folder) as (store, index):
        for text in edits_since:  # The same memory, under the same change number as the lost edit.
            write(store, Change.edit(apple, text=text), vectors=VECTORS)
        assert known(index) == set(edits_since or ["apple"])


def test_another_stores_index_is_moved_in(folder, apple, tmp_path):
    with opened(tmp_path / "other") as (store, _):
        add(store, "cherry")
    (folder / "index").rename(tmp_path / "other" / "index")

    with opened(tmp_path / "other") as (_, index):
        assert known(index) == {"cherry"}
