"""Finds the retriever that `--watch module:name` names."""

import importlib
import importlib.util
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from memory.core.errors import InvalidInputError
from memory.core.masking import mask_secrets
from memory.core.watching import Watchable
from memory.integrations.function import Function
from memory.integrations.mem0 import Mem0
from memory.integrations.watched import Watcher

WATCH_VARIABLE = "MEMLOUPE_WATCH"

_WHERE = "Run this in the program's own folder and Python environment."


def configured_retrievers() -> list[Watchable]:
    return list(map(load_retriever, os.environ.get(WATCH_VARIABLE, "").split()))


def check_target(target: str) -> None:
    """As far as can be told without running the program's code."""
    package = _split(target)[0].partition(".")[0]
    if not (PathFinder.find_spec(package, [str(Path.cwd())]) or importlib.util.find_spec(package)):
        raise InvalidInputError(
            f"There is no module {package} in {Path.cwd()}, and none is installed. {_WHERE}"
        )


def _split(target: str) -> tuple[str, str]:
    module, _, name = target.partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), name)):
        raise InvalidInputError(f"{target!r} is not module:name. For `store` in shop.py, give shop:store.")
    return module, name


def load_retriever(target: str) -> Watchable:
    """It may be the result of a `watch`, a mem0 memory, a LangGraph store or a function."""
    module, name = _split(target)
    try:
        found = getattr(_imported(module), name)
    except Exception as error:  # Importing runs another program's code, which may raise anything.
        cause = mask_secrets(f"{type(error).__name__}: {error}")
        raise InvalidInputError(f"{target} cannot be loaded from {Path.cwd()}. {cause}. {_WHERE}") from error
    if isinstance(watcher := getattr(found, "watcher", None), Watcher):
        return watcher.retriever
    if hasattr(found, "vector_store") and hasattr(found, "get_all"):
        return Mem0(found)
    if hasattr(found, "list_namespaces"):
        from memory.integrations.langgraph_store import LangGraph

        return LangGraph(found)
    if callable(found):
        return Function(found)
    raise InvalidInputError(
        f"{target} is of the type {type(found).__name__}. Name the result of watch(), a mem0 Memory, "
        "a LangGraph store or a search function."
    )


def _imported(name: str) -> ModuleType:
    here = str(Path.cwd())
    if here not in sys.path:
        sys.path.append(here)  # Last, so that nothing in it shadows what Memloupe imports.
    # The program's file may be called app.py or memory.py, as Memloupe's own are.
    local = None if "." in name else PathFinder.find_spec(name, [here])
    usual = sys.modules[name].__spec__ if name in sys.modules else importlib.util.find_spec(name)
    if not (local and local.origin) or (usual and usual.origin == local.origin):
        return importlib.import_module(name)
    if (alias := f"_watched_{name}") not in sys.modules:
        spec = importlib.util.spec_from_file_location(alias, local.origin)
        assert spec is not None
        assert spec.loader is not None
        spec.loader.exec_module(sys.modules.setdefault(alias, importlib.util.module_from_spec(spec)))
    return sys.modules[alias]
