"""import-linter checks the package's imports. These check the ways round it."""

import ast
import inspect
import re
from pathlib import Path
from typing import get_args, get_type_hints

from memory.index.interface import Index
from memory.models.registry import Models
from memory.retrieval.retriever import Retriever
from memory.services import Services, values
from memory.services.runtime import Runtime
from memory.store.database.store import Store, Transaction
from memory.workspace import Workspace

ROOT = Path(__file__).parents[1]
SCRIPTS = [ROOT / "app.py", *ROOT.glob("pages/*.py")]
SURFACES = [file for name in ("cli", "server", "ui") for file in ROOT.glob(f"memory/{name}/**/*.py")]
PARTS = {Workspace, Store, Transaction, Index, Models, Retriever}


def nodes(files, kind):
    for file in files:
        yield from ((file.name, n) for n in ast.walk(ast.parse(file.read_text())) if isinstance(n, kind))


def types_in(hint):
    return {hint} if isinstance(hint, type) else set().union(*map(types_in, get_args(hint)))


def exposed_by(thing):
    """The types that its public methods and properties take or return."""
    members = (member for name, member in inspect.getmembers(type(thing)) if not name.startswith("_"))
    functions = (member.fget if isinstance(member, property) else member for member in members)
    hints = (hint for f in functions if inspect.isfunction(f) for hint in get_type_hints(f).values())
    return set().union(*map(types_in, hints))


def public(thing):
    return [value for name, value in vars(thing).items() if not name.startswith("_")]


def test_the_scripts_import_only_what_a_surface_may():
    imported = {node.module for _, node in nodes(SCRIPTS, ast.ImportFrom)}
    imported |= {alias.name for _, node in nodes(SCRIPTS, ast.Import) for alias in node.names}
    own = {re.sub(r"^(memory\.\w+).*", r"\1", name) for name in imported if name.startswith("memory")}

    assert "memory.ui" in own
    assert own <= {"memory.core", "memory.integrations", "memory.server", "memory.services", "memory.ui"}


def test_no_surface_reads_a_private_attribute_of_another_object():
    private = [
        f"{file}: {ast.unparse(node)}"
        for file, node in nodes(SCRIPTS + SURFACES, ast.Attribute)
        if re.match("_[a-z]", node.attr) and ast.unparse(node.value) != "self"
    ]

    assert private == []


def test_the_services_hand_out_no_part_of_the_workspace(workspace, folder, clock):
    services = Services(workspace)
    parts = [workspace, workspace.store, workspace.index, workspace.models, workspace.retriever]

    for offered in (Runtime(folder, clock), services, *public(services)):
        assert PARTS.isdisjoint(exposed_by(offered)), offered
        assert not any(value is part for value in public(offered) for part in parts), offered
    assert not any(value is part for value in public(values) for part in PARTS)
