"""Models that run on this machine, through ONNX Runtime."""

import os

# Each library reads its variable when it is imported, which is always after this package is.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Otherwise ONNX Runtime reports usage to Microsoft.
os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # Progress and failures are in the model's status.
