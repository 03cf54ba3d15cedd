"""Recognising a preset's model under another name, such as a folder's, by what it computes.

A checksum would not do, since one model comes as safetensors and as several ONNX files. The results below are
the models' own, and the margins allow for int8 weights and arithmetic.
"""

import numpy as np

from memory.models.interfaces import Embedder, Reranker

MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

# How a text's vector starts, in thousandths. The multilingual model was taught to copy an English one, so
# only another language tells the two apart.
_VECTORS = {
    MULTILINGUAL_EMBEDDER: (
        "나는 매일 아침 커피를 마신다.",
        [-52, -26, -12, 120, 44, 49, 104, -46, 20, -26, -74, 23, -131, 88, -77, 29, 27, -98, 83, 5],
    ),
    ENGLISH_EMBEDDER: (
        "I drink coffee every morning.",
        [26, 18, 29, 113, 18, -6, 67, 33, 77, -15, -137, -24, -29, 58, 35, -41, -21, -55, 35, 23],
    ),
}
_VECTOR_MARGIN = 0.25  # Of the length of that start. It is about a cosine of 0.97.

_QUESTION = "Where does Mina live?"
_LOGITS = {
    "Mina lives in Busan.": 9.7,
    "미나는 부산에 산다.": 5.1,
    "Mina ist letztes Jahr umgezogen.": -3.4,
    "Jun lives in Seoul.": -3.9,
    "Mina aime le café.": -3.7,
    "The boiler is serviced in October.": -5.6,
}
_MEAN_LOGIT_MARGIN = 0.8


def embedder_identity(model: Embedder) -> str:
    """The name of the preset's embedder that this one is, or else its own."""
    for name, (text, start) in _VECTORS.items():
        vector = model.embed([text])[0][: len(start)] * 1000
        if len(vector) == len(start) and np.linalg.norm(vector - start) < _VECTOR_MARGIN * np.linalg.norm(
            start
        ):
            return name
    return model.name


def reranker_identity(model: Reranker) -> str:
    errors = np.subtract(model.score(_QUESTION, list(_LOGITS)), list(_LOGITS.values()))
    return MULTILINGUAL_RERANKER if np.abs(errors).mean() < _MEAN_LOGIT_MARGIN else model.name
