from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import speed
from benchmarks.speed import pages, process, recall
from benchmarks.speed.stores import Shape, built

PARTS = ("recall", "mem0", "pages", "memory", "import")
SHAPES = ("1000", "10000", "100000", "100000/1000")


def main() -> None:
    parser = ArgumentParser(description=speed.__doc__)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="*", default=SHAPES, metavar="MEMORIES[/USERS]")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the stores, to measure them again")
    arguments = parser.parse_args()

    with TemporaryDirectory() as scratch:
        for shape in (Shape(*map(int, size.split("/"))) for size in arguments.sizes):
            print(f"{shape} memories" if shape.users == 1 else shape, flush=True)
            folder = built(shape, arguments.keep or Path(scratch))
            if "recall" in arguments.parts:
                recall.measure(shape, folder)
            if "mem0" in arguments.parts:
                recall.measure_rival(shape, folder)
            if "pages" in arguments.parts:
                pages.measure(folder)
            if "memory" in arguments.parts:
                process.measure_memory(folder)
    if "import" in arguments.parts:
        process.measure_import()


main()
