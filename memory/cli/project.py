"""Names the project that the current folder is in."""

from hashlib import sha256
from os import fsencode
from pathlib import Path

from memory.core.scope import PROJECT_PREFIX

_LONGEST_NAME = 60


def project_task(folder: Path) -> str:
    """The same for every folder and worktree of a Git repository. Outside one, the folder is the project."""
    folder = folder.resolve()
    root = next((_main_worktree(up) for up in (folder, *folder.parents) if (up / ".git").exists()), folder)
    name = "".join(filter(str.isprintable, root.name))[:_LONGEST_NAME]
    # Two repositories may both be called "app".
    return f"{PROJECT_PREFIX}{name}-{sha256(fsencode(root)).hexdigest()[:6]}"


def _main_worktree(root: Path) -> Path:
    if not (link := root / ".git").is_file():
        return root
    git_dir = (root / link.read_text("utf-8", errors="replace").removeprefix("gitdir:").strip()).resolve()
    if git_dir.parent.name != "worktrees":  # A submodule is a project of its own.
        return root
    common = git_dir.parent.parent
    return common.parent if common.name == ".git" else common
