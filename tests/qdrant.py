"""Qdrant's REST interface on loopback, answered by qdrant-client's local mode.

It proves the requests and the handling of replies and outages. It has no HNSW, shards or replicas.
"""

import json
import threading

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from qdrant_client import QdrantClient, models
from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

_DONE = {"operation_id": 0, "status": "completed"}


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class StandIn:
    def __init__(self):
        self.local = QdrantClient(":memory:")
        self.requests = []  # Of each: its method, its path within the collection, and its body.
        self.key = None
        self.version = "1.19.0"
        self.interfere = lambda method, path: None  # It may return a reply to give instead.
        self.down = False
        self._lock = threading.Lock()  # Local mode takes one thread at a time.
        self._server = make_server("127.0.0.1", 0, self._serve, threaded=True, request_handler=_Quiet)
        self._server.verify_request = lambda *_: not self.down  # Hangs up, and keeps the port.
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()

    @property
    def names(self):
        return [collection.name for collection in self.local.get_collections().collections]

    def sent(self, method, path):
        return [body for *request, body in self.requests if request == [method, path]]

    def _serve(self, environ, start_response):
        return self._reply(Request(environ))(environ, start_response)

    def _reply(self, request):
        name, _, path = request.path.removeprefix("/collections/").partition("/")
        body = json.loads(request.data or "null")
        if self.key and request.headers.get("api-key") != self.key:
            return Response(f"Invalid API key {request.headers.get('api-key')}", 401)
        if request.path == "/":
            return Response(json.dumps({"title": "qdrant", "version": self.version}))
        if reply := self.interfere(request.method, path):
            return reply
        with self._lock:
            self.requests.append((request.method, path, body))
            if not self.local.collection_exists(name) and (request.method, path) not in _NEED_NO_COLLECTION:
                return answer({"error": f"Not found: Collection `{name}` doesn't exist!"}, None, 404)
            return answer("ok", _ROUTES[request.method, path](self.local, name, body))


def answer(status, result, code=200):
    body = {"status": status, "time": 0, "result": to_jsonable_python(result)}
    return Response(json.dumps(body), code, content_type="application/json")


def _create(local, name, body):
    asked = models.CreateCollection(**body)
    return local.create_collection(name, asked.vectors, asked.sparse_vectors)


def _index(local, name, body):
    models.CreateFieldIndex(**body)
    return _DONE


def _add_vector(local, name, body):
    return local.create_vector_name(name, "dense", models.DenseVectorNameConfig(**body))


def _delete(local, name, body):
    return local.delete(name, TypeAdapter(models.PointsSelector).validate_python(body))


def _query(local, name, body):
    asked = models.QueryRequest(**body)
    return local.query_points(
        name,
        asked.query,
        using=asked.using,
        query_filter=asked.filter,
        search_params=asked.params,
        limit=asked.limit,
        with_payload=asked.with_payload,
    )


def _scroll(local, name, body):
    asked = models.ScrollRequest(**body)
    points, following = local.scroll(
        name, asked.filter, limit=asked.limit, offset=asked.offset, with_vectors=asked.with_vector
    )
    return {"points": points, "next_page_offset": following}


_ROUTES = {
    ("GET", "exists"): lambda local, name, _: {"exists": local.collection_exists(name)},
    ("GET", ""): lambda local, name, _: local.get_collection(name),
    ("PUT", ""): _create,
    ("DELETE", ""): lambda local, name, _: local.delete_collection(name),
    ("PUT", "index"): _index,
    ("PUT", "vectors/dense"): _add_vector,
    ("PUT", "points"): lambda local, name, body: local.upsert(name, models.PointsList(**body).points),
    ("POST", "points"): lambda local, name, body: local.retrieve(name, models.PointRequest(**body).ids),
    ("POST", "points/delete"): _delete,
    ("POST", "points/query"): _query,
    ("POST", "points/scroll"): _scroll,
}
_NEED_NO_COLLECTION = {("GET", "exists"), ("PUT", "")}
