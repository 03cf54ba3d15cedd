"""The values that services take and return, and the pure functions that read them.

Each is defined beside the code that makes it. A surface imports it from here, or from `core`.
"""

from memory.analysis.evidence_diff import Difference, Shift, compare, places
from memory.analysis.forecast import Forecast
from memory.analysis.memory_map import MOST_MAPPED, Map, Spot
from memory.analysis.quality.check_file import MOST_BYTES, read_check_file, read_checks
from memory.analysis.quality.checks import Result
from memory.analysis.quality.impact import Impact, Loss
from memory.analysis.quality.judge import can_be_judged
from memory.analysis.quality.tuning import FEWEST_CHECKS, Suggestion
from memory.analysis.replay import Cause, policy_of, request_of, was_searched
from memory.analysis.review.queue import Inbox
from memory.analysis.value_history import MOST_VALUES, Value, ValueHistory
from memory.analysis.why_not.lookup import Sought
from memory.analysis.why_not.lost_stage import candidate_in
from memory.analysis.why_not.result import Fix, Stage, WhyNot, as_document
from memory.answering.brief import Brief, basis_of
from memory.answering.citations import MARKER
from memory.answering.hook_inputs import SentMessage, Statement
from memory.answering.hooks import UNNAMED_MODEL
from memory.answering.learner import OVERRULINGS
from memory.answering.transcripts import Learned
from memory.exporting.exporter import ExportFormat
from memory.health import Finding, Part, State, Storage
from memory.importing.importer import narrowed
from memory.importing.items import Choices, DateOrder, MappingError
from memory.importing.sources import Location, Upload
from memory.importing.spool import Reading
from memory.lifecycle.jobs import JOBS
from memory.lifecycle.manual.amend import amended
from memory.lifecycle.manual.merge import MOST_JOINED, joined_text, obstacle_to_joining
from memory.lifecycle.review.proposal import NearMiss, Proposal
from memory.models.registry import PRESETS, ModelState, ModelStatus
from memory.retrieval.matching import mentions, vocabulary
from memory.retrieval.request import Request
from memory.sandbox.simulation import MOST_MESSAGES, Simulation
from memory.sandbox.story import DEMOS, Story, demo_at, story
from memory.scheduler import JobStatus
from memory.store.logs.activity import MOST_COUNTED, Act, Event, Tally
from memory.store.logs.check_runs import RUNS_KEPT
from memory.store.logs.imports import PastImport
from memory.store.logs.journal import Entry
from memory.store.logs.metric_totals import DAY, HOUR, day_of
from memory.store.logs.trace_search import LoggedRecall, LogSearch
from memory.store.logs.turns import Conversation
from memory.store.logs.users import BadTurn, UserSummary
from memory.store.memories.browsing import Bound, Criteria, Order, Trait
from memory.store.memories.names import Name
from memory.store.memories.provenance import Revision, Use
from memory.store.memories.sizes import SizeSample
from memory.store.settings.api_keys import ApiKey
from memory.watching.second_opinion import MOST_JUDGED, Opinion
from memory.watching.why_not import WatchedStage, WatchedWhyNot, spelled
from memory.writing.editable_fields import Edit
from memory.writing.edits import ConflictError
from memory.writing.erase.eraser import ErasureReport
from memory.writing.imports.progress import Progress
from memory.writing.validation import checked_tags

__all__ = [
    "DAY",
    "DEMOS",
    "FEWEST_CHECKS",
    "HOUR",
    "JOBS",
    "MARKER",
    "MOST_BYTES",
    "MOST_COUNTED",
    "MOST_JOINED",
    "MOST_JUDGED",
    "MOST_MAPPED",
    "MOST_MESSAGES",
    "MOST_VALUES",
    "OVERRULINGS",
    "PRESETS",
    "RUNS_KEPT",
    "UNNAMED_MODEL",
    "Act",
    "ApiKey",
    "BadTurn",
    "Bound",
    "Brief",
    "Cause",
    "Choices",
    "ConflictError",
    "Conversation",
    "Criteria",
    "DateOrder",
    "Difference",
    "Edit",
    "Entry",
    "ErasureReport",
    "Event",
    "ExportFormat",
    "Finding",
    "Fix",
    "Forecast",
    "Impact",
    "Inbox",
    "JobStatus",
    "Learned",
    "Location",
    "LogSearch",
    "LoggedRecall",
    "Loss",
    "Map",
    "MappingError",
    "ModelState",
    "ModelStatus",
    "Name",
    "NearMiss",
    "Opinion",
    "Order",
    "Part",
    "PastImport",
    "Progress",
    "Proposal",
    "Reading",
    "Request",
    "Result",
    "Revision",
    "SentMessage",
    "Shift",
    "Simulation",
    "SizeSample",
    "Sought",
    "Spot",
    "Stage",
    "State",
    "Statement",
    "Storage",
    "Story",
    "Suggestion",
    "Tally",
    "Trait",
    "Upload",
    "Use",
    "UserSummary",
    "Value",
    "ValueHistory",
    "WatchedStage",
    "WatchedWhyNot",
    "WhyNot",
    "amended",
    "as_document",
    "basis_of",
    "can_be_judged",
    "candidate_in",
    "checked_tags",
    "compare",
    "day_of",
    "demo_at",
    "joined_text",
    "mentions",
    "narrowed",
    "obstacle_to_joining",
    "places",
    "policy_of",
    "read_check_file",
    "read_checks",
    "request_of",
    "spelled",
    "story",
    "vocabulary",
    "was_searched",
]
