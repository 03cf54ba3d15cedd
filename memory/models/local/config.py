"""The parts of a model's configuration files that Memloupe reads."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from memory.core.errors import ModelError


class _ConfigFile(BaseModel, frozen=True):
    @classmethod
    def read(cls, path: Path) -> Self:
        """A file that is absent has every default."""
        try:
            return cls.model_validate_json(path.read_bytes() if path.exists() else "{}")
        except (OSError, ValidationError) as error:
            raise ModelError(f"{path} is damaged or cannot be read. Download the model again.") from error


class Architecture(_ConfigFile, frozen=True):
    """`config.json`. The defaults are BERT's, as they are in Transformers."""

    model_type: str = "bert"
    hidden_act: str = "gelu"
    position_embedding_type: str = "absolute"
    hidden_size: int = 768
    num_hidden_layers: int = 12
    num_attention_heads: int = 12
    max_position_embeddings: int = 512
    layer_norm_eps: float = 1e-12

    @property
    def first_position(self) -> int:
        # RoBERTa and its relatives keep the first two positions for padding.
        return 2 if self.model_type in ("xlm-roberta", "roberta", "mpnet") else 0

    @property
    def max_tokens(self) -> int:
        # Attention grows with the square of the length: on a CPU, longer inputs are too slow.
        return min(self.max_position_embeddings - self.first_position, 512)


class Labels(_ConfigFile, frozen=True):
    """Also in `config.json`: what each of a classifier's outputs means."""

    id2label: dict[int, str] = {}


class SentenceConfig(_ConfigFile, frozen=True):
    """`sentence_bert_config.json`: the length that an embedder was trained for."""

    max_seq_length: int | None = Field(default=None, gt=2)


class PoolingConfig(_ConfigFile, frozen=True):
    """`1_Pooling/config.json`: whether a text's vector is its first token's, or the mean of them all."""

    pooling_mode: str | tuple[str, ...] | None = None  # Newer files have this in place of a flag for each.
    pooling_mode_cls_token: bool = False

    @property
    def first_token_only(self) -> bool:
        return self.pooling_mode in ("cls", ("cls",)) if self.pooling_mode else self.pooling_mode_cls_token
