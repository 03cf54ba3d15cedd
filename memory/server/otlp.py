"""The route that takes OpenTelemetry traces, as OTLP over HTTP."""

import zlib
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from google.protobuf.json_format import MessageToJson
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from memory.core.errors import InvalidInputError
from memory.core.scope import Scope
from memory.server.caller import Named
from memory.server.rest.dependencies import LARGEST_BODY, Calling

_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_GZIP = 16 + zlib.MAX_WBITS

router = APIRouter()


@router.post("/traces")
async def receive_traces(request: Request, caller: Calling, named: Annotated[Named, Query()]) -> Response:
    usual = caller.scope(named)
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type not in (_JSON, _PROTOBUF):
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"Send {_PROTOBUF} or {_JSON}.")
    body = _unpacked(await request.body(), request.headers.get("content-encoding", "").strip().lower())

    def admit(user: str | None, agent: str | None) -> Scope:
        # A framework names its own agents, so the one in the key or the address comes first.
        return caller.scope(
            named.model_copy(update={"user": user or usual.user, "agent": usual.agent or agent})
        )

    watching = (await run_in_threadpool(request.app.state.services)).watching
    try:
        received = await run_in_threadpool(watching.receive_spans, body, admit, as_json=media_type == _JSON)
    except InvalidInputError as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, str(error)) from error
    reply = ExportTraceServiceResponse()
    if received.refusals:
        if not received.taken:
            raise received.refusals[0]
        reply.partial_success.rejected_spans = len(received.refusals)
        reply.partial_success.error_message = str(received.refusals[0])
    return Response(
        MessageToJson(reply) if media_type == _JSON else reply.SerializeToString(), media_type=media_type
    )


def _unpacked(body: bytes, encoding: str) -> bytes:
    if encoding in ("", "identity"):
        return body
    if encoding not in ("gzip", "deflate"):
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Compress the body with gzip, or not at all.")
    unpacker = zlib.decompressobj(_GZIP if encoding == "gzip" else zlib.MAX_WBITS)
    try:
        unpacked = unpacker.decompress(body, LARGEST_BODY + 1)
    except zlib.error as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"The body is not valid {encoding}.") from error
    if len(unpacked) > LARGEST_BODY:
        raise HTTPException(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"Unpacked, the body is over {LARGEST_BODY // 2**20} MiB. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE.",
        )
    if not unpacker.eof or unpacker.unused_data:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"The body is not one whole {encoding} stream.")
    return unpacked
