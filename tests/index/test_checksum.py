import pytest

from memory.index.folder import checksum

SIZE = 3 << 20


def folder_with(root, name, writes, *, size=SIZE, holes=True):
    (root / name).mkdir()
    with (root / name / "page.dat").open("wb") as file:
        file.truncate(size) if holes else file.write(bytes(size))
        for offset, data in writes.items():
            file.seek(offset)
            file.write(data)
    return root / name


def test_a_copy_with_its_holes_filled_has_the_same_sum(tmp_path):
    writes = {5: b"first", (2 << 20) - 2: b"across two blocks"}
    sparse, filled = folder_with(tmp_path, "a", writes), folder_with(tmp_path, "b", writes, holes=False)

    assert checksum(sparse) == checksum(filled)


@pytest.mark.parametrize(
    ("writes", "size"),
    [
        ({5: b"First"}, SIZE),
        ({5: b"first", SIZE - 1: b"x"}, SIZE),
        ({5 + (1 << 20): b"first"}, SIZE),
        ({}, SIZE),
        ({5: b"first"}, SIZE - 1),
    ],
    ids=["changed", "written in a hole", "moved", "zeroed", "cut short"],
)
def test_damage_changes_the_sum(tmp_path, writes, size):
    sound = folder_with(tmp_path, "sound", {5: b"first"})

    assert checksum(folder_with(tmp_path, "damaged", writes, size=size)) != checksum(sound)
