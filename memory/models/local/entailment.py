"""Whether one English text follows from another, by a local natural language inference (NLI) model."""

import re
from collections.abc import Sequence

import numpy as np
from tokenizers import Truncation

from memory.core.errors import ModelError
from memory.core.text import clean
from memory.models.loading import Report
from memory.models.local.config import Labels
from memory.models.local.files import CONFIG
from memory.models.local.network import Network

_COMMON_WORD = re.compile(r"(?<!\w)(?![A-Z])[^\W\d_]+(?!\w)")  # Not a name, which may be from any language.
_WHOLE_WORDS = 0.5


class LocalEntailer:
    def __init__(self, name: str, report: Report) -> None:
        self._network = Network(name, "citation model", report)
        labels = Labels.read(self._network.folder / CONFIG).id2label
        places = {label.lower(): place for place, label in labels.items()}
        if "entailment" not in places or self._network.output_shape() != (len(labels),):
            raise ModelError(
                f"{name} has no “entailment” label. Set MEMLOUPE_CITATION_MODEL to an NLI model."
            )
        self._entailment = places["entailment"]

    def reads(self, text: str) -> bool:
        # A tokenizer keeps most words of its own language whole, and breaks up those of any other.
        words = _COMMON_WORD.findall(clean(text))
        encode = self._network.tokenizer.encode
        whole_length = len(encode("", padding=None).ids) + 1
        whole = sum(len(encode(f" {word}", padding=None).ids) == whole_length for word in words)
        return whole >= _WHOLE_WORDS * len(words)

    def entailment(self, premises: Sequence[str], claim: str) -> list[float]:
        pairs = self._network.tokenizer.encode_batch(
            [(clean(premise), clean(claim)) for premise in premises],
            padding=None,
            truncation=Truncation(self._network.architecture.max_tokens),
        )
        logits = dict(self._network.run([pair.ids for pair in pairs], [pair.type_ids for pair in pairs]))
        odds = [np.exp(logits[index] - logits[index].max()) for index in range(len(pairs))]
        return [float(row[self._entailment] / row.sum()) for row in odds]
