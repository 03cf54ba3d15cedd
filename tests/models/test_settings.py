from pathlib import Path

import pytest

from memory.core.errors import InvalidInputError
from memory.models.registry import PRESETS, Models, choose_models
from memory.models.settings import ModelSettings, load_settings


def test_empty_variables_count_as_unset(monkeypatch: pytest.MonkeyPatch) -> None:
    defaults = load_settings()
    for variable in ("MEMLOUPE_MODELS", "MEMLOUPE_TIMEOUT", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(variable, "")

    assert load_settings() == defaults
    assert Models(PRESETS["light"], load_settings()).chat is None


@pytest.mark.parametrize(
    ("variable", "value"), [("OPENAI_API_KEY", "sk-1"), ("OPENAI_BASE_URL", "http://localhost/v1")]
)
def test_a_key_or_an_address_gives_a_chat_model(
    monkeypatch: pytest.MonkeyPatch, variable: str, value: str
) -> None:
    monkeypatch.setenv(variable, value)
    monkeypatch.setenv("MEMLOUPE_CHAT_MODEL", "qwen3")

    chat = Models(PRESETS["light"], load_settings()).chat

    assert chat is not None
    assert chat.name == "qwen3"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("MEMLOUPE_MODELS", "huge"),
        ("MEMLOUPE_TIMEOUT", "soon"),
        ("MEMLOUPE_TIMEOUT", "-1"),
        ("MEMLOUPE_TIMEOUT", "nan"),
        ("OPENAI_BASE_URL", "mina:hunter2@localhost"),
        ("OPENAI_API_KEY", "sk-“pasted”"),
    ],
)
def test_a_bad_value_names_its_variable_only(
    monkeypatch: pytest.MonkeyPatch, variable: str, value: str
) -> None:
    monkeypatch.setenv(variable, value)

    with pytest.raises(InvalidInputError, match=variable) as raised:
        load_settings()

    assert value not in str(raised.value)


def test_printed_settings_hold_no_secret(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hunter2")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://mina:hunter2@localhost/v1")

    assert "hunter2" not in repr(load_settings())


def test_a_folder_is_named_by_its_absolute_path(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    (tmp_path / "tuned").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEMLOUPE_EMBEDDER", "tuned")

    assert load_settings().embedder == str(tmp_path.resolve() / "tuned")


def test_settings_beat_the_recorded_embedder_which_beats_the_preset() -> None:
    overrides = ModelSettings(embedder="my/embedder", reranker="my/reranker")

    assert choose_models("light", ModelSettings()) == PRESETS["light"]
    assert choose_models("light", ModelSettings(), embedder="old/embedder").embedder == "old/embedder"
    assert choose_models("light", overrides, embedder="old/embedder").embedder == "my/embedder"
    assert choose_models("light", overrides).reranker == "my/reranker"


def test_an_unknown_preset_lists_the_known_ones() -> None:
    with pytest.raises(InvalidInputError, match="local, light, openai"):
        choose_models("huge", ModelSettings())
