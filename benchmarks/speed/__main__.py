from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import speed
from benchmarks.speed import load, pages, process, recall
from benchmarks.speed.stores import Shape, built

PARTS = ("recall", "mem0", "pages", "memory", "import", "load")
SHAPES = ("1000", "10000", "100000", "100000/1000")


def main() -> None:
    parser = ArgumentParser(description=speed.__doc__)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="*", default=SHAPES, metavar="MEMORIES[/USERS]")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the stores, to measure them again")
    parser.add_argument("--load-scale", type=float, default=1, help="multiplies the sizes of the load part")
    arguments = parser.parse_args()

    sizes = arguments.sizes if set(arguments.parts) - {"import", "load"} else ()
    with TemporaryDirectory() as scratch:
        for shape in (Shape(*map(int, size.split("/"))) for size in sizes):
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
    if "load" in arguments.parts:
        load.measure(arguments.load_scale)


main()
