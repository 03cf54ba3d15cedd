"""Sends each logged recall to an OpenTelemetry collector, if the environment names one."""

import json
import os
import time
from typing import Any

from memory.core.trace import Trace

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_WITH_TEXT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_OPERATION = "search_memory"


def wants_spans() -> bool:
    return any(map(os.environ.get, _ENDPOINTS)) and os.environ.get("OTEL_TRACES_EXPORTER") != "none"


class SpanExport:
    """The SDK reads the other OTEL_ variables, and sends in the background. No global is set."""

    def __init__(self) -> None:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME") or "memloupe"})
        self._provider = TracerProvider(resource=resource)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("memloupe")
        self._with_text = os.environ.get(_WITH_TEXT, "").lower() in ("true", "span_only", "span_and_event")

    def send(self, trace: Trace) -> None:
        if trace.stage_ms:  # A chat turn that only states something has a trace, but searched for nothing.
            end = time.time_ns()
            start = end - round(trace.total_ms * 1e6)
            self._tracer.start_span(_OPERATION, attributes=self._attributes(trace), start_time=start).end(end)

    def close(self) -> None:
        self._provider.shutdown()

    def _attributes(self, trace: Trace) -> dict[str, Any]:
        """In both conventions, since a backend reads one or the other."""
        records = [
            {"id": item.memory_id, "score": item.score} | ({"content": item.text} if self._with_text else {})
            for item in trace.evidence
        ]
        attributes = {
            "gen_ai.operation.name": _OPERATION,
            "gen_ai.memory.store.id": "memloupe",
            "gen_ai.memory.record.count": len(records),
            "gen_ai.agent.name": trace.scope.agent,
            "openinference.span.kind": "RETRIEVER",
            "user.id": trace.scope.user,
            "memloupe.tenant": trace.scope.tenant,
            "memloupe.trace.id": trace.id,
            "memloupe.verdict": trace.verdict.value,
        }
        if self._with_text:
            attributes["gen_ai.memory.query.text"] = attributes["input.value"] = trace.query
            attributes["gen_ai.memory.records"] = json.dumps(records, ensure_ascii=False)
        for number, record in enumerate(records):
            attributes |= {f"retrieval.documents.{number}.document.{k}": v for k, v in record.items()}
        return {name: value for name, value in attributes.items() if value is not None}
