"""A `where` comparison in SQL. SQLite and PostgreSQL each read JSON in their own way."""

from typing import Any

from sqlalchemy import JSON, ColumnElement, Numeric, Text, case, cast, false, func, literal, or_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from memory.core.metadata import ORDERINGS, Comparison, json_type
from memory.store.database.schema import memories

_SQLITE_TYPES = {
    "text": "string",
    "integer": "number",
    "real": "number",
    "true": "boolean",
    "false": "boolean",
}


class _ByDialect(FunctionElement[Any]):
    """Its first argument on SQLite, and its second on PostgreSQL."""

    inherit_cache = True


@compiles(_ByDialect)
def _compile(element: _ByDialect, compiler: SQLCompiler, **options: Any) -> str:
    on_sqlite, on_postgresql = element.clauses
    return (
        f"({compiler.process(on_sqlite if compiler.dialect.name == 'sqlite' else on_postgresql, **options)})"
    )


def compares(comparison: Comparison) -> ColumnElement[bool]:
    """What `Comparison.holds` says. It is never null, so that it can be negated."""
    path = "$" + "".join(f'."{name}"' for name in comparison.path)
    sqlite_type, sqlite_value = (
        read(memories.c.metadata, path) for read in (func.json_type, func.json_extract)
    )
    # PostgreSQL stores a NUL in JSON, but then refuses to read any field beside it.
    document = cast(func.replace(cast(memories.c.metadata, Text), r"\u0000", r"\u0001"), JSON)
    as_text = func.json_extract_path_text(document, *comparison.path)
    found_type = _ByDialect(
        case(_SQLITE_TYPES, value=sqlite_type, else_=sqlite_type),
        func.json_typeof(func.json_extract_path(document, *comparison.path)),
    )
    found = {
        "string": _ByDialect(sqlite_value, as_text.collate("C")),
        "number": _ByDialect(sqlite_value, cast(as_text, Numeric)),
        "boolean": _ByDialect(sqlite_type, as_text),
    }

    def with_those_of(type_: str) -> ColumnElement[bool]:
        if type_ == "null":
            return func.coalesce(found_type, "null") == "null"
        values = [value for value in comparison.values if json_type(value) == type_]
        operands = [literal(str(value).lower() if type_ == "boolean" else value) for value in values]
        ordered = ORDERINGS.get(comparison.operator)
        test = ordered(found[type_], operands[0]) if ordered else found[type_].in_(operands)
        # Only a CASE makes sure that the type is checked before the cast.
        return case((found_type == type_, test), else_=false())

    matched = or_(false(), *map(with_those_of, sorted(set(map(json_type, comparison.values)))))
    return ~matched if comparison.operator == "ne" else matched
