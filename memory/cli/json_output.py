"""What `--json` prints. Scripts rely on it, so a field may be added but never renamed or removed."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from memory.core.draft import Written
from memory.core.import_report import ImportReport, Skip
from memory.core.plan import Plan, Receipt
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.stats import Stats
from memory.core.trace import Evidence, Trace
from memory.core.turn import Turn
from memory.services.values import ErasureReport, Learned, PastImport, Reading

Document = dict[str, object]

_COUNTS = ("stored", "duplicates", "refused", "skipped")


def written(result: Written) -> Document:
    return {
        "outcome": result.outcome,
        "memory_id": result.memory_id,
        "memory_ids": result.memory_ids,
        "reason": result.reason,
    }


def listed(memory: MemoryRecord) -> Document:
    shown = ("text", "kind", "tier", "factuality", "key", "done", "metadata", "occurred_at", "expires_at")
    return {"memory_id": memory.id, **{name: getattr(memory, name) for name in shown}}


def recalled(trace: Trace) -> Document:
    return {
        "verdict": trace.verdict,
        "reason": trace.gate.reason,
        "evidence": [_evidence(item) for item in trace.evidence],
        "degraded": trace.degraded,
    }


def answered(turn: Turn, trace: Trace) -> Document:
    return {
        "text": turn.text,
        "problem": turn.problem,
        "model": turn.model,
        "citations": [
            {"number": citation.number, "memory_id": citation.memory_id, "supported": citation.supported}
            for citation in turn.citations
        ],
        "written": [written(result) for result in turn.written],
        **recalled(trace),
    }


def learned(result: Learned) -> Document:
    return {
        "read": result.read,
        "known": result.known,
        "written": [written(outcome) for outcome in result.written],
        "forgotten": result.forgotten,
        "problems": result.problems,
    }


def imported(files: Sequence[Document], failures: Iterable[tuple[str, str]], *, dry_run: bool) -> Document:
    return {
        **{count: sum(cast(int, file[count]) for file in files) for count in _COUNTS},
        "dry_run": dry_run,
        "files": files,
        "failures": [{"path": path, "reason": reason} for path, reason in failures],
    }


def imported_source(
    path: str, scope: Scope, reading: Reading, report: ImportReport, distilled: Receipt | None
) -> Document:
    return {
        "path": path,
        "user": scope.user,
        "format": report.format,
        "receipt_id": report.receipt_id,
        **{count: getattr(report, count) for count in _COUNTS},
        "refusals": [_skip(skip) for skip in report.refusals],
        "skips": [_skip(skip) for skip in report.skips],
        "columns": reading.columns and reading.columns.mapping,
        "expiring_early": report.expiring_early,
        "notes": report.notes,
        "saved": report.saved,
        "sample": [{"text": m.text, "tier": m.tier, "expires_at": m.expires_at} for m in report.sample],
        "distilled": distilled and applied(distilled),
    }


def imports(past: Iterable[PastImport]) -> Document:
    return {
        "imports": [
            {
                "receipt_id": p.receipt_id,
                "source": p.source,
                "at": p.at,
                "state": p.state,
                "memories": p.memories,
            }
            for p in past
        ]
    }


def exported(path: Path, count: int) -> Document:
    return {"path": str(path), "exported": count}


def applied(receipt: Receipt) -> Document:
    return {
        "job": receipt.job,
        "receipt_id": receipt.id,
        "created": receipt.created,
        "changed": receipt.changed,
        "removed": receipt.removed,
        "skipped": [{"memory_ids": group.memory_ids, "reason": group.reason} for group in receipt.skipped],
    }


def planned(plan: Plan, receipt: Receipt, *, dry_run: bool) -> Document:
    groups = [
        {"reason": group.reason, "memory_ids": [change.memory.id for change in group.changes]}
        for group in plan.groups
    ]
    return {**applied(receipt), "dry_run": dry_run, "plan": groups}


def for_everyone(done: Iterable[tuple[Scope, Document]], failures: Iterable[tuple[Scope, str]]) -> Document:
    return {
        "users": [{"tenant": owner.tenant, "user": owner.user, **document} for owner, document in done],
        "failures": [{"tenant": owner.tenant, "user": owner.user, "reason": why} for owner, why in failures],
    }


def erased(report: ErasureReport) -> Document:
    return {
        "memories": report.memories,
        "rewritten": report.rewritten,
        "turns": report.turns,
        "traces": report.traces,
        "refusals": report.refusals,
        "checks": report.checks,
        "pending": report.pending,
    }


def counted(stats: Stats) -> Document:
    return {
        "live": stats.live,
        "expired": stats.expired,
        "superseded": stats.superseded,
        "archived": stats.archived,
        "trashed": stats.trashed,
        "tokens": stats.tokens,
        "tiers": {tier: {"live": size.count, "tokens": size.tokens} for tier, size in stats.tiers.items()},
    }


def reembedded(preset: str, embedder: str) -> Document:
    return {"models": preset, "embedder": embedder}


def _evidence(item: Evidence) -> Document:
    memory, source = item.memory, item.memory.source
    return {
        "number": item.number,
        "memory_id": item.memory_id,
        "text": item.text,
        "score": item.score,
        "kind": memory.kind,
        "tier": memory.tier,
        "occurred_at": memory.occurred_at,
        "expires_at": memory.expires_at,
        "source": {"type": source.type, "uri": source.uri, "title": source.title, "speaker": source.speaker},
        "metadata": memory.metadata,
        "shared": memory.shared,
    }


def _skip(skip: Skip) -> Document:
    return {"where": skip.where, "reason": skip.reason}
