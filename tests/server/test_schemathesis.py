import subprocess
import sys
from pathlib import Path

SEEDED_AND_SHORT = ["--seed=7", "--max-examples=10", "--phases=fuzzing", "--generation-database=none"]
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_generated_request_gets_a_5xx_or_an_undocumented_reply(http, engine, tmp_path):
    engine.remember("I live in Porto.")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        str(http.base_url.join("/api/v1/openapi.json")),
    ]
    patience = ["--request-timeout=120", "--suppress-health-check=all"]

    ran = subprocess.run(
        [*command, *SEEDED_AND_SHORT, *patience, f"--checks={CHECKS}"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Tested: 21" in ran.stdout
