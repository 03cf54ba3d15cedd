"""Downloads the models that the tests use, so that a dropped connection fails here and not in some test."""

from memory.models.local.files import find_model
from memory.models.registry import PRESETS
from memory.models.settings import ModelSettings

EXPORTED_IN_TESTS = "sentence-transformers/all-MiniLM-L6-v2"

if __name__ == "__main__":
    light, local = PRESETS["light"], PRESETS["local"]
    citations = ModelSettings.model_construct().citation_model
    for name in filter(None, (light.embedder, local.embedder, local.reranker, citations, EXPORTED_IN_TESTS)):
        print(*find_model(name, lambda *_: None))
