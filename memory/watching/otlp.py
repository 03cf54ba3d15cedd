"""Decodes an OTLP export request, in protobuf or JSON, into plain spans."""

import json
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from memory.core.errors import InvalidInputError


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    trace: str
    id: str
    name: str
    start_ns: int
    end_ns: int
    failed: bool
    attributes: Mapping[str, Any]
    resource: Mapping[str, Any]


def decode_spans(body: bytes, *, as_json: bool) -> list[Span]:
    request = ExportTraceServiceRequest()
    try:
        if as_json:
            ParseDict(json.loads(body, object_hook=_with_base64_ids), request, ignore_unknown_fields=True)
        else:
            request.ParseFromString(body)
    except (DecodeError, ParseError, ValueError, TypeError, RecursionError) as error:
        # The parser's own message may quote the body.
        raise InvalidInputError(
            f"The body is not an OTLP trace export in {'JSON' if as_json else 'protobuf'}. "
            "Check the exporter's protocol against the Content-Type."
        ) from error
    return [
        Span(
            trace=span.trace_id.hex(),
            id=span.span_id.hex(),
            name=span.name,
            start_ns=span.start_time_unix_nano,
            end_ns=span.end_time_unix_nano,
            failed=span.status.code == Status.STATUS_CODE_ERROR,
            attributes=_mapping(span.attributes),
            resource=resource,
        )
        for group in request.resource_spans
        for resource in [_mapping(group.resource.attributes)]
        for scoped in group.scope_spans
        for span in scoped.spans
    ]


def _with_base64_ids(fields: dict[str, Any]) -> dict[str, Any]:
    """OTLP writes ids in hex, where protobuf's own JSON has base64. No id in base64 lacks its padding."""
    for name in ("traceId", "spanId", "parentSpanId"):
        if isinstance(value := fields.get(name), str) and not value.endswith("="):
            fields[name] = b64encode(bytes.fromhex(value)).decode()
    return fields


def _mapping(pairs: Iterable[KeyValue]) -> dict[str, Any]:
    return {pair.key: _value(pair.value) for pair in pairs}


def _value(value: AnyValue) -> Any:
    match kind := value.WhichOneof("value"):
        case "array_value":
            return list(map(_value, value.array_value.values))
        case "kvlist_value":
            return _mapping(value.kvlist_value.values)
    return kind and getattr(value, kind)
