"""Downloads the models that the tests use, so that a dropped connection fails here and not in some test."""

from memory.models.local.files import find_model
from memory.models.registry import PRESETS

EXPORTED_IN_TESTS = "sentence-transformers/all-MiniLM-L6-v2"

if __name__ == "__main__":
    light, local = PRESETS["light"], PRESETS["local"]
    for name in filter(None, (light.embedder, local.embedder, local.reranker, EXPORTED_IN_TESTS)):
        print(*find_model(name, lambda *_: None))
