"""Converting a model that has no ONNX file, once, into the platform's cache folder."""

import hashlib
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError

from memory.core.errors import ModelError
from memory.models.loading import Report, Role
from memory.models.local.config import Architecture

# Raise this whenever the graph changes, so that earlier exports are not reused.
_GRAPH_VERSION = 3


def export_once(name: str, weights: Path, architecture: Architecture, role: Role, report: Report) -> Path:
    """The ONNX file for these safetensors. Of several processes that ask at once, one writes it."""
    _check_supported(name, architecture)
    folder = user_cache_path("memloupe", appauthor=False) / "models"
    try:
        target = folder / f"{role.replace(' ', '-')}-{_identity(weights, architecture)}.onnx"
        if not target.exists():
            report("Converting to ONNX (first use only)", None)
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(target.with_suffix(".lock")):
                if not target.exists():
                    _write(target, weights, architecture, role)
    except OSError as error:
        raise ModelError(
            f"{name} could not be converted into {folder} ({error}). "
            "Check that the folder is writable and that the disk has room."
        ) from error
    except SafetensorError as error:
        raise ModelError(f"{weights} is damaged ({error}). Delete it and download it again.") from error
    except KeyError as error:
        raise ModelError(
            f"{name} has no weight {error}, which every {role} needs. Choose another."
        ) from error
    return target


def _check_supported(name: str, architecture: Architecture) -> None:
    kind, activation = architecture.model_type, architecture.hidden_act
    positions = architecture.position_embedding_type
    if kind not in ("bert", "roberta", "xlm-roberta") or activation != "gelu" or positions != "absolute":
        raise ModelError(
            f"{name} has no ONNX file, and only standard BERT, RoBERTa and XLM-R models can be converted; "
            f"it is {kind} with {activation} and {positions} positions. Choose one that has onnx/model.onnx."
        )


def _identity(weights: Path, architecture: Architecture) -> str:
    """Changes when a folder's model is trained again, without reading its weights."""
    stat = weights.stat()
    parts = (
        _GRAPH_VERSION,
        str(weights.resolve()),
        stat.st_size,
        stat.st_mtime_ns,
        architecture.model_dump(),
    )
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _write(target: Path, weights: Path, architecture: Architecture, role: Role) -> None:
    from memory.models.local.graph import build_graph  # Every later start is spared importing onnx.

    unfinished = target.with_suffix(".part")
    unfinished.write_bytes(build_graph(weights, architecture, role).SerializeToString())
    unfinished.replace(target)
