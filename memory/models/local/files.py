"""Finding a model's files: in a folder, in the Hugging Face cache, or else on the hub."""

import platform
from collections.abc import Collection
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import hf_hub_download, model_info, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils.tqdm import tqdm

from memory.core.errors import ModelError
from memory.core.text import shorten
from memory.models.loading import Report

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
SENTENCE_CONFIG = "sentence_bert_config.json"
POOLING_CONFIG = "1_Pooling/config.json"
SAFETENSORS = "model.safetensors"
QUANTISED = (
    "onnx/model_qint8_arm64.onnx"
    if platform.machine().lower() in ("arm64", "aarch64")
    else "onnx/model_quint8_avx2.onnx"
)

_WEIGHTS_BEST_FIRST = (QUANTISED, "onnx/model.onnx", "model.onnx", SAFETENSORS)
_HUB_TIMEOUT_SECONDS = 10


def find_model(name: str, report: Report) -> tuple[Path, str]:
    """The model's folder, and the weights file to use in it. A cached model needs no network."""
    if (folder := Path(name)).is_dir():
        if weights := _choose_weights(_files_in(folder)):
            return folder, weights
        raise _incomplete(name)
    try:
        return _find_cached(name) or _download(name, report)
    except HFValidationError:
        raise ModelError(f"{name} is neither a folder nor a Hugging Face name. Check its spelling.") from None
    except (OSError, httpx2.HTTPError) as error:
        raise _download_failure(name, error) from error


def _files_in(folder: Path) -> set[str]:
    return {file for file in (CONFIG, TOKENIZER, *_WEIGHTS_BEST_FIRST) if (folder / file).is_file()}


def _choose_weights(files: Collection[str]) -> str | None:
    """None unless the files make a whole model."""
    if CONFIG not in files or TOKENIZER not in files:
        return None
    return next((file for file in _WEIGHTS_BEST_FIRST if file in files), None)


def _find_cached(name: str) -> tuple[Path, str] | None:
    config = try_to_load_from_cache(name, CONFIG)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    weights = _choose_weights(_files_in(folder))
    return (folder, weights) if weights else None


def _download(name: str, report: Report) -> tuple[Path, str]:
    report("Contacting Hugging Face", None)
    listed = {file.rfilename for file in model_info(name, timeout=_HUB_TIMEOUT_SECONDS).siblings or ()}
    if _choose_weights(listed) is None:
        raise _incomplete(name)
    report("Downloading the tokenizer", None)
    silent = _progress_bar(lambda *_: None)
    folder = Path(hf_hub_download(name, CONFIG, tqdm_class=silent)).parent
    for file in listed & {TOKENIZER, SENTENCE_CONFIG, POOLING_CONFIG}:
        _fetch(name, file, silent)
    # The weights come last, so that an interrupted download never looks like a whole model.
    while weights := _choose_weights(listed & {*_files_in(folder), *_WEIGHTS_BEST_FIRST}):
        # A large ONNX graph keeps its tensors beside it, as in model.onnx_data.
        tensors = sorted(file for file in listed if file.startswith((f"{weights}_data", f"{weights}.data")))
        if all(_fetch(name, file, _progress_bar(report)) for file in (*tensors, weights)):
            return folder, weights
        listed.remove(weights)
    raise ModelError(
        f"The hub lists {name}, but has no tokenizer or no weights for it (HTTP 404). "
        "Check HF_ENDPOINT if you use a mirror, or choose another model."
    )


def _fetch(name: str, file: str, progress: type[tqdm]) -> bool:
    """False if the hub does not have the file: a mirror may list more than it serves."""
    try:
        hf_hub_download(name, file, tqdm_class=progress)
    except OSError as error:
        # A 404 without the hub's own error header arrives as the cause of a cache miss.
        reply = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(reply, HfHubHTTPError) and reply.response.status_code == 404:
            return False
        raise
    return True


def _progress_bar(report: Report) -> type[tqdm]:
    """A progress bar that reports its bytes instead of drawing them."""

    class ReportingBar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float = 1) -> None:
            self.n += n
            if self.total:
                detail = f"Downloading {self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                report(detail, min(self.n / self.total, 1.0))

        # Xet downloads also count compressed bytes, on a second bar unless these two methods exist.
        def update_transfer(self, n: float = 1) -> None: ...

        def set_transfer_postfix_str(self, text: str, refresh: bool = True) -> None: ...

    return ReportingBar


def _incomplete(name: str) -> ModelError:
    return ModelError(
        f"{name} is not a whole model. Choose one that has {CONFIG}, {TOKENIZER}, "
        f"and onnx/model.onnx or {SAFETENSORS}."
    )


def _download_failure(name: str, error: Exception) -> ModelError:
    if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return ModelError(
            f"{name} is not a folder, and Hugging Face has no such model or refused it "
            f"(HTTP {error.response.status_code}). Check the name, or set HF_TOKEN if it is private."
        )
    cause = error.__cause__ or error  # The hub's own message only says that the file is not in the cache.
    return ModelError(
        f"{name} could not be downloaded ({shorten(str(cause), 200)}). Check the network and the free disk "
        "space, or set MEMLOUPE_EMBEDDER, MEMLOUPE_RERANKER or MEMLOUPE_CITATION_MODEL to the model's folder."
    )
