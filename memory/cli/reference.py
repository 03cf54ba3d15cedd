"""Prints the command line's reference page: `uv run python -m memory.cli.reference > docs/cli.md`."""

from typer.testing import CliRunner

from memory.cli.main import COMMANDS, app

_INTRODUCTION = """\
# Command line

<!-- Generated from --help by: uv run python -m memory.cli.reference > docs/cli.md -->

Results go to standard output; progress, warnings and errors go to standard error.

| Exit code | Meaning |
|---|---|
| 0 | The command ran. A refused memory and a declined question are results too. |
| 1 | It failed, and standard error names the cause and the remedy. |
| 2 | The arguments could not be read. |

| Variable | Sets |
|---|---|
| `MEMLOUPE_DATA_DIR` | The workspace, when there is no `--data-dir`. |
| `MEMLOUPE_MODELS` | A new workspace's models: `local` (the default), `light` or `openai`. |
| `OPENAI_API_KEY`, `OPENAI_BASE_URL`, `MEMLOUPE_CHAT_MODEL` | The chat model. |

## JSON

With `--json` a command prints one object. Later releases may add fields, and will not rename or remove any.
Times are ISO 8601, in UTC.

| Command | Fields |
|---|---|
| `remember` | `outcome`, `memory_id`, `memory_ids` (several if the text was chunked), `reason` |
| `recall` | `verdict`, `reason`, `evidence`, `degraded` |
| `ask` | `text`, `problem`, `model`, `citations`, `written` (each as for `remember`), and those of `recall` |
| `learn` | `read` and `known` (counts of messages), `written`, `forgotten` (memory ids), `problems` |
| `import` | `stored`, `duplicates`, `refused`, `skipped`, `files`, `failures` |
| `undo` | `job`, `receipt_id`, `created`, `changed`, `removed`, `skipped` |
| `gc`, `summarize` | Those of `undo`, `dry_run`, `plan` |
| The same, with `--all-users` | `users`, `failures` |
| `erase` | `memories`, `rewritten`, `turns`, `traces`, `refusals`, `pending` |
| `stats` | `live`, `expired`, `superseded`, `archived`, `trashed`, `tokens`, `tiers` |
| `reembed` | `models`, `embedder` |

| Each of | Fields |
|---|---|
| `evidence` | `number`, `memory_id`, `text`, `score`, `kind`, `tier`, `occurred_at`, `expires_at`, `source` |
| `source` | `type`, `uri`, `title`, `speaker` |
| `citations` | `number`, `memory_id` (null if the number names no evidence), `supported` |
| `files` | `path`, `receipt_id`, the four counts, `refusals`, `skips` |
| `refusals`, `skips` | `where`, `reason` |
| `users` | `tenant`, `user`, and those of `gc` |
| `failures` | `reason`, and `path` in `import` or else `tenant` and `user` |
| `plan`, and `skipped` in `undo`, `gc` and `summarize` | `memory_ids`, `reason` |
| `tiers`, by name | `live`, `tokens` |
"""


def page() -> str:
    return "\n".join([_INTRODUCTION, _section(), *map(_section, COMMANDS)])


def _section(*command: str) -> str:
    shown = CliRunner().invoke(app, [*command, "--help"], prog_name="memloupe", terminal_width=100)
    return f"## {' '.join(('memloupe', *command))}\n\n```text\n{shown.stdout}```\n"


if __name__ == "__main__":
    print(page(), end="")
