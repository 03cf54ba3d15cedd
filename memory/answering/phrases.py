"""What the agent says for itself, in each language."""

from dataclasses import dataclass

from memory.core.record import Kind
from memory.core.text import Language


@dataclass(frozen=True, slots=True, kw_only=True)
class Phrases:
    small_talk: str
    stored: str
    known_already: str
    not_stored: str
    nothing_close: str
    nothing_to_list: str
    unsure: str
    listing: str
    advice: str
    you_said: str
    someone_said: str
    from_source: str
    on_record: str
    earlier: str
    may_replace: str
    there_is_more: str
    kinds: dict[Kind, str]


PHRASES: dict[Language, Phrases] = {
    "en": Phrases(
        small_talk="I'm listening. Tell me something to remember, or ask me what I know.",
        stored="Got it. I'll remember that.",
        known_already="I knew that already, and I'll keep it fresh.",
        not_stored="I found nothing in that to remember.",
        nothing_close="I have no memory that answers “{question}”. Tell me, and I'll remember it.",
        nothing_to_list="I have nothing like that in memory yet. Tell me, and I'll remember it.",
        unsure="I'm not sure I know that. This is the closest that I have, and it may not answer:",
        listing="Here is what I remember.",
        advice="Without a chat model I can only quote. These memories may bear on it:",
        you_said="You told me on {date}",
        someone_said="{speaker} said on {date}",
        from_source="From {source} ({date})",
        on_record="Noted on {date}",
        earlier="That seems to replace something earlier.",
        may_replace="That may replace “{text}” from {date}. I'm keeping both, the newer first.",
        there_is_more="There is more. Ask about a topic to find it.",
        kinds={
            Kind.FACT: "Facts",
            Kind.DECISION: "Decisions",
            Kind.PREFERENCE: "Preferences",
            Kind.PLAN: "Plans",
            Kind.TOOL_RESULT: "Tool results",
            Kind.NOTE: "Notes",
            Kind.SUMMARY: "From summaries",
        },
    ),
    "ko": Phrases(
        small_talk="네, 듣고 있어요. 기억할 내용을 알려 주시거나, 제가 아는 것을 물어보세요.",
        stored="알겠어요. 기억해 둘게요.",
        known_already="이미 알고 있는 내용이에요. 계속 기억할게요.",
        not_stored="기억해 둘 내용을 찾지 못했어요.",
        nothing_close="“{question}”에 답할 기억이 없어요. 알려 주시면 기억해 둘게요.",
        nothing_to_list="아직 그런 기억이 없어요. 알려 주시면 기억해 둘게요.",
        unsure="확실하지 않아요. 가장 가까운 기억은 아래와 같지만, 답이 아닐 수 있어요.",
        listing="제가 기억하는 내용이에요.",
        advice="채팅 모델이 없어 인용만 할 수 있어요. 참고가 될 만한 기억이에요.",
        you_said="{date}에 이렇게 말씀하셨어요",
        someone_said="{speaker} 님이 {date}에 한 말이에요",
        from_source="{source}에 있는 내용이에요 ({date})",
        on_record="{date}에 기록한 내용이에요",
        earlier="그 전에는 달랐어요.",
        may_replace="{date}의 “{text}”에서 바뀐 것 같아요. 둘 다 보관하고 새 내용을 먼저 쓸게요.",
        there_is_more="이 밖에도 더 있어요. 주제를 정해 물어보세요.",
        kinds={
            Kind.FACT: "사실",
            Kind.DECISION: "결정",
            Kind.PREFERENCE: "선호",
            Kind.PLAN: "계획",
            Kind.TOOL_RESULT: "도구 결과",
            Kind.NOTE: "메모",
            Kind.SUMMARY: "요약에서",
        },
    ),
}
