"""What is read from a file, and what became of each record."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from memory.core.draft import Draft
from memory.core.record import MemoryRecord


class Format(StrEnum):
    CHATGPT = "chatgpt"
    CLAUDE = "claude"
    GEMINI = "gemini"
    OPEN_WEBUI = "open_webui"
    CLAUDE_CODE = "claude_code"
    CODEX = "codex"
    WHATSAPP = "whatsapp"
    KAKAOTALK = "kakaotalk"
    MESSAGES = "messages"
    LETTA = "letta"
    LANGGRAPH = "langgraph"
    MCP_MEMORY = "mcp_memory"
    MEM0 = "mem0"
    AUTOGPT = "autogpt"
    QDRANT = "qdrant"
    MARKDOWN = "markdown"
    TEXT = "text"
    HTML = "html"
    PDF = "pdf"
    TABLE = "table"
    MEMLOUPE = "memloupe"
    MIXED = "mixed"  # A folder or a zip of several.

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.upper())


_LABELS = {
    Format.CHATGPT: "ChatGPT export",
    Format.CLAUDE: "Claude export",
    Format.GEMINI: "Gemini activity",
    Format.OPEN_WEBUI: "Open WebUI export",
    Format.CLAUDE_CODE: "Claude Code session",
    Format.CODEX: "Codex session",
    Format.WHATSAPP: "WhatsApp chat",
    Format.KAKAOTALK: "KakaoTalk chat",
    Format.MESSAGES: "Chat messages",
    Format.LETTA: "Letta agent file",
    Format.LANGGRAPH: "LangGraph store",
    Format.MCP_MEMORY: "MCP memory graph",
    Format.MEM0: "mem0 memories",
    Format.AUTOGPT: "AutoGPT memory",
    Format.QDRANT: "Qdrant collection",
    Format.MARKDOWN: "Markdown",
    Format.TEXT: "Text",
    Format.TABLE: "Table",
    Format.MEMLOUPE: "Memloupe export",
    Format.MIXED: "Several formats",
}


@dataclass(frozen=True, slots=True)
class Record:
    """One message, chunk, row or memory. Its draft's `source.record` identifies it."""

    where: str  # Such as "line 12".
    draft: Draft
    user: str | None = None  # Whose it was in the tool that wrote it.


@dataclass(frozen=True, slots=True)
class Skip:
    where: str
    reason: str


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns of a table or the fields of a collection, and which of them fills what."""

    names: tuple[str, ...]
    mapping: Mapping[str, str | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportReport:
    """Each record is stored, a duplicate, refused by the gate, or skipped unread."""

    receipt_id: str | None  # For undo. None if nothing was written.
    format: Format
    stored: int
    duplicates: int
    refusals: tuple[Skip, ...]
    skips: tuple[Skip, ...]
    memories: int = 0  # What the stored records became. A long one is cut into several.
    expiring_early: int = 0  # Stored records that will not last for the long tier's lifetime.
    notes: tuple[str, ...] = ()
    offers: tuple[Record, ...] = ()  # What an assistant had saved about the user, and is not here yet.
    sample: tuple[MemoryRecord, ...] = ()  # The first few that are stored.

    @property
    def total(self) -> int:
        return self.stored + self.duplicates + self.refused + self.skipped

    @property
    def refused(self) -> int:
        return len(self.refusals)

    @property
    def skipped(self) -> int:
        return len(self.skips)

    @property
    def saved(self) -> tuple[str, ...]:
        return tuple(offer.draft.text for offer in self.offers)
