"""Every operation on a workspace, and every query that a page makes of it.

The dashboard, REST, MCP, the command and `Engine` all come through here. A service takes a scope and
returns plain data. The store, the index and the models stay behind it.
"""

import atexit
from datetime import datetime
from pathlib import Path
from typing import Self

from memory.services.activity import ActivityService
from memory.services.browsing import BrowsingService
from memory.services.chat import ChatService
from memory.services.checks import CheckService
from memory.services.evaluation import EvaluationService
from memory.services.imports import ImportService
from memory.services.keys import KeyService
from memory.services.lifecycle import LifecycleService
from memory.services.memories import MemoryService
from memory.services.metrics import MetricService
from memory.services.models import ModelService
from memory.services.names import NameService
from memory.services.plans import PlanService
from memory.services.retrieval import RetrievalService
from memory.services.sandbox import SandboxService
from memory.services.settings import SettingsService
from memory.services.storage import StorageService
from memory.services.traces import TraceService
from memory.services.upkeep import Upkeep
from memory.services.users import UserService
from memory.services.watching import WatchService
from memory.workspace import DATA_DIR_VARIABLE, Workspace, data_folder

__all__ = ["DATA_DIR_VARIABLE", "Services", "data_folder"]


class Services:
    """Safe to share between threads."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._upkeep = Upkeep()
        self.activity = ActivityService(workspace)
        self.browsing = BrowsingService(workspace)
        self.chat = ChatService(workspace)
        self.checks = CheckService(workspace)
        self.imports = ImportService(workspace)
        self.keys = KeyService(workspace)
        self.lifecycle = LifecycleService(workspace)
        self.memories = MemoryService(workspace)
        self.metrics = MetricService(workspace)
        self.models = ModelService(workspace)
        self.names = NameService(workspace)
        self.plans = PlanService(workspace)
        self.retrieval = RetrievalService(workspace)
        self.sandbox = SandboxService(workspace)
        self.settings = SettingsService(workspace)
        self.storage = StorageService(workspace)
        self.traces = TraceService(workspace)
        self.users = UserService(workspace)
        self.watching = WatchService(workspace)
        self.evaluation = EvaluationService(workspace, self.checks, self.watching)
        # These parts already take a scope and return plain data, so they need no wrapper.
        self.exporter = workspace.exporter
        self.hooks = workspace.hooks
        self.importer = workspace.importer
        self.review = workspace.review
        self.why_not = workspace.inquiry

    @classmethod
    def open(cls, folder: Path, *, wait_for_models: bool = True) -> Self:
        return cls(Workspace.open(folder, wait_for_models=wait_for_models))

    def start_upkeep(self) -> None:
        """Run the scheduler in the background until `close`. The dashboard's `Runtime` does so by itself."""
        self._upkeep.start(lambda: self._upkeep.tend(self._workspace), at_once=True)
        atexit.register(self._upkeep.stop)  # Python may abort if it exits while a thread is inside a model.

    def with_models(self) -> Self:
        """For an agent's call, which may come before the models have loaded."""
        self.models.wait_a_while()
        return self

    def close(self) -> None:
        self._upkeep.stop()
        atexit.unregister(self._upkeep.stop)
        self._workspace.close()

    def now(self) -> datetime:
        """By the workspace's clock, which in a sandbox may be ahead."""
        return self._workspace.clock.now()

    def revision(self) -> object:
        """A value that changes whenever a memory or the policy does. It tells a page that a result is old."""
        with self._workspace.store.read() as tx:
            return tx.feed.end(), tx.policy
