"""Another tool's Qdrant collection, on a server or in a folder. It is only ever read."""

import json
import pickle
import re
import shutil
import sqlite3
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from memory.core.errors import InvalidInputError
from memory.core.import_report import Columns, Format, Skip
from memory.core.text import shorten
from memory.importing.items import Context, Item, Note, UnreadableRecordError
from memory.importing.json_fields import Fields
from memory.importing.qdrant_payloads import payload_record, text_field, text_fields

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

_PAGE = 256
_TIMEOUT_SECONDS = 30
_MOST_WAITS, _LONGEST_WAIT_SECONDS = 3, 60  # For one page.
_OVER_THE_LIMIT = re.compile(rb"Limit exceeded \d+ > (\d+)")
_IN_A_PATH = "/collections/"
_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((401, 403), "Check the API key"),
    404: "Check the address and the collection's name",
    429: "Try again later, or raise the collection's read_rate_limit",
}
_SEARCHED_HERE = Note(
    "The collection is only read. Its texts are copied and embedded again, so the copy is searched by "
    "Memloupe's retrieval and not by the other tool's."
)


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def is_qdrant_folder(folder: Path) -> bool:
    return (folder / "raft_state.json").is_file() or (
        (folder / "meta.json").is_file() and (folder / "collection").is_dir()
    )


def collections_at(location: str, api_key: str | None = None) -> list[str]:
    """Those that may hold memories."""
    if not is_url(location):
        return _of_memories(list(_listed(Path(location))))
    server, named = _split(location)
    if named:
        return [named]
    with _on_server(server, api_key) as client:
        return _of_memories([collection.name for collection in client.get_collections().collections])


def chosen_collection(location: str, context: Context) -> str:
    if context.choices.collection:
        return context.choices.collection
    names = collections_at(location, context.choices.api_key)
    if len(names) != 1:
        remedy = f"Name one as the collection: {', '.join(names)}" if names else "Check the address"
        raise InvalidInputError(f"{location} has {len(names) or 'no'} collections. {remedy}.")
    return names[0]


def read_collection(location: str, name: str, context: Context) -> Iterator[Item]:
    yield from (Format.QDRANT, _SEARCHED_HERE)
    if is_url(location):
        place = _split(location)[0]
        opened = _on_server(place, context.choices.api_key)
    else:
        place, opened = Path(location).resolve().as_uri(), _in_a_copy(Path(location), name)
    uri = f"{place}{_IN_A_PATH}{quote(name)}"
    with opened as client:
        pages = _pages(client, name)
        first = next(pages)
        names = text_fields(payload for _, payload in first)
        field = text_field(name, names, context.choices.columns) if first else ""
        yield Columns(names, {"text": field})
        for point, payload in chain(first, chain.from_iterable(pages)):
            where = f"point {point}"
            try:
                yield payload_record(point, payload, field, where, uri, context)
            except UnreadableRecordError as error:
                yield Skip(where, str(error))


def _pages(client: "QdrantClient", name: str) -> Iterator[list[tuple[str, Fields]]]:
    """Keeps to the page size and the rate that a collection in strict mode allows."""
    from qdrant_client.common.client_exceptions import ResourceExhaustedResponse
    from qdrant_client.http.exceptions import UnexpectedResponse

    offset, limit, waits = None, _PAGE, 0
    while True:
        try:
            points, offset = client.scroll(name, limit=limit, offset=offset, with_vectors=False)
        except ResourceExhaustedResponse as error:
            if (waits := waits + 1) > _MOST_WAITS or not 0 <= error.retry_after_s <= _LONGEST_WAIT_SECONDS:
                raise
            time.sleep(error.retry_after_s)
        except UnexpectedResponse as error:
            allowed = _OVER_THE_LIMIT.search(error.content)
            if not allowed or not 0 < int(allowed[1]) < limit:
                raise
            limit = int(allowed[1])
        else:
            waits = 0
            yield [(str(point.id), point.payload or {}) for point in points]
            if offset is None:
                return


def _of_memories(names: Sequence[str]) -> list[str]:
    helpers = {"mem0migrations", *(f"{name}_entities" for name in names)}
    return sorted(set(names) - helpers)


def _split(url: str) -> tuple[str, str | None]:
    """The server, and the collection if the address names one, as Qdrant's own dashboard's does."""
    try:
        parts = urlsplit(url)
        has_password, _ = "@" in parts.netloc, parts.port
    except ValueError as error:
        raise InvalidInputError("That is not an address. Write it like http://localhost:6333.") from error
    if has_password or parts.query:
        raise InvalidInputError("The address holds a password or a query. Give a key as the API key instead.")
    server, _, name = url.replace("/dashboard#", "", 1).partition(_IN_A_PATH)
    return server.rstrip("/").removesuffix("/dashboard"), unquote(name.partition("/")[0]) or None


@contextmanager
def _on_server(url: str, api_key: str | None) -> Iterator["QdrantClient"]:
    from qdrant_client import QdrantClient
    from qdrant_client.common.client_exceptions import QdrantException
    from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

    def quoted(reason: str) -> str:
        return shorten(reason.replace(api_key, "…") if api_key else reason, 200)

    if api_key and not (api_key.isascii() and api_key.isprintable() and api_key == api_key.strip()):
        raise InvalidInputError("The API key has a space or an unusual character in it. Copy it again.")
    try:
        # Without `port`, an address that names none would get 6333 and not its scheme's.
        client = QdrantClient(
            url=url, port=None, api_key=api_key or None, timeout=_TIMEOUT_SECONDS, check_compatibility=False
        )
        with closing(client):
            yield client
    except UnexpectedResponse as error:
        reason = quoted(_reason(error.content))
        remedy = _REMEDIES.get(error.status_code, "Check the server's settings and its log")
        raise InvalidInputError(
            f"{url} answered with status {error.status_code}{f' ({reason})' if reason else ''}. {remedy}."
        ) from None  # The reply may echo the key.
    except QdrantException as error:
        raise InvalidInputError(
            f"{url} is over its rate limit ({quoted(str(error))}). {_REMEDIES[429]}."
        ) from None
    except (ApiException, ValueError, AssertionError) as error:  # The last two: a reply that is not Qdrant's.
        raise InvalidInputError(
            f"{url} cannot be read as a Qdrant server ({shorten(str(error), 100)}). "
            "Check the address and its port, which is usually 6333."
        ) from error


def _reason(reply: bytes) -> str:
    try:
        return str(json.loads(reply)["status"]["error"])
    except (ValueError, LookupError, TypeError):  # It is not Qdrant's own.
        return ""


def _listed(folder: Path) -> dict[str, object]:
    """The settings of each collection in a folder that qdrant-client wrote."""
    if (folder / "raft_state.json").is_file():
        raise InvalidInputError(f"{folder} is a Qdrant server's storage. Start the server, and give its URL.")
    try:
        return dict(json.loads((folder / "meta.json").read_bytes())["collections"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InvalidInputError(
            f"{folder} is not a Qdrant folder. Name the one that holds meta.json, or a server's URL."
        ) from error


@contextmanager
def _in_a_copy(folder: Path, name: str) -> Iterator["QdrantClient"]:
    """The client locks a folder that it opens, and may migrate it. So it gets a copy."""
    from qdrant_client import QdrantClient

    listed = _listed(folder)
    if name not in listed:
        raise InvalidInputError(f"{folder} has no collection {name!r}. Use one of: {', '.join(listed)}.")
    if Path(name).name != name or name == "..":
        raise InvalidInputError(f"{folder} is damaged: {name!r} cannot be the name of a collection.")
    with TemporaryDirectory(prefix="memloupe-") as copy:
        try:
            shutil.copytree(folder / "collection" / name, Path(copy, "collection", name))
            Path(copy, "meta.json").write_text(
                json.dumps({"collections": {name: listed[name]}, "aliases": {}})
            )
            with warnings.catch_warnings(action="ignore"):  # It advises against large local collections.
                client = QdrantClient(path=copy)
        except (OSError, ValueError, TypeError, EOFError, sqlite3.Error, pickle.UnpicklingError) as error:
            raise InvalidInputError(
                f"The collection {name!r} in {folder} cannot be read ({shorten(str(error), 100)}). "
                "Stop the tool that writes it, and try again."
            ) from error
        with closing(client):
            yield client
