"""What the agent says for itself, in each language."""

from dataclasses import dataclass

from memory.core.record import Kind, Stance
from memory.core.text import Language


@dataclass(frozen=True, slots=True, kw_only=True)
class Phrases:
    small_talk: str
    stored: str
    known_already: str
    not_stored: str
    labelled: dict[Stance, str]
    masked: str
    withheld: str
    forgot: str
    forgot_nothing: str
    forget_which: str
    nothing_else: str
    after: str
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
    several: str
    cut_short: str
    you_asked: str
    asked_nothing: str
    kinds: dict[Kind, str]


PHRASES: dict[Language, Phrases] = {
    "en": Phrases(
        small_talk="I'm listening. Tell me something to remember, or ask me what I know.",
        stored="Got it. I'll remember that.",
        known_already="I knew that already, and I'll keep it fresh.",
        not_stored="I found nothing in that to remember.",
        labelled={
            Stance.SUPPOSED: "I've kept that as a supposition, and not as a fact about you.",
            Stance.REPORTED: "I've kept that as someone else's words, and not as a fact about you.",
            Stance.ASKED: "I've kept that as a question, and not as a fact.",
        },
        masked="Part of that looked like a secret, so I replaced it with [secret].",
        withheld="I haven't kept any of that message, or searched with it. Send any other part again alone.",
        forgot="I moved “{text}” to the trash. It can be restored from there, or erased for good.",
        forgot_nothing="I found no such memory, so I haven't forgotten anything.",
        forget_which="I haven't forgotten anything yet. If you mean one of these, reply with its number:",
        nothing_else="I have nothing else on that in memory.",
        after="“{text}” (after “{context}”)",
        nothing_close="I have no memory that answers “{question}”. Tell me, and I'll remember it.",
        nothing_to_list="I have nothing like that in memory yet. Tell me, and I'll remember it.",
        unsure="I'm not sure I know that. This is the closest that I have, and it may not answer:",
        listing="Here is what I remember.",
        advice="Without a chat model I can only quote. These memories may bear on it:",
        you_said="You told me on {date}",
        someone_said="{speaker} said on {date}",
        from_source="From {source} ({date})",
        on_record="Noted on {date}",
        earlier="Earlier, and perhaps no longer so:",
        may_replace="That may replace “{text}” from {date}. I'm keeping both, the newer first.",
        there_is_more="There is more. Ask about a topic to find it.",
        several="I found {count} memories of that:",
        cut_short="That may not be all: more did not fit. Ask about a shorter period or a narrower topic.",
        you_asked="These are your questions, from the chat log:",
        asked_nothing="The chat log has no such question of yours.",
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
        labelled={
            Stance.SUPPOSED: "사실이 아니라 가정으로 표시해서 보관했어요.",
            Stance.REPORTED: "본인의 사실이 아니라 다른 사람의 말로 표시해서 보관했어요.",
            Stance.ASKED: "사실이 아니라 질문으로 표시해서 보관했어요.",
        },
        masked="비밀 정보로 보이는 부분은 [secret]으로 가렸어요.",
        withheld="그 메시지는 전혀 저장하지 않았고 검색에도 쓰지 않았어요. 나머지는 따로 보내 주세요.",
        forgot="“{text}” 기억을 휴지통으로 옮겼어요. 되돌리거나 완전히 지울 수 있어요.",
        forgot_nothing="그런 기억을 찾지 못해서 아무것도 지우지 않았어요.",
        forget_which="아직 아무것도 지우지 않았어요. 이 중에 있다면 번호로 답해 주세요.",
        nothing_else="그 밖에 관련된 기억은 없어요.",
        after="“{text}” (앞선 말: “{context}”)",
        nothing_close="“{question}”에 답할 기억이 없어요. 알려 주시면 기억해 둘게요.",
        nothing_to_list="아직 그런 기억이 없어요. 알려 주시면 기억해 둘게요.",
        unsure="확실하지 않아요. 가장 가까운 기억은 아래와 같지만, 답이 아닐 수 있어요.",
        listing="제가 기억하는 내용이에요.",
        advice="채팅 모델이 없어 인용만 할 수 있어요. 참고가 될 만한 기억이에요.",
        you_said="{date}에 이렇게 말씀하셨어요",
        someone_said="{speaker} 님이 {date}에 한 말이에요",
        from_source="{source}에 있는 내용이에요 ({date})",
        on_record="{date}에 기록한 내용이에요",
        earlier="이전 내용이에요. 지금은 다를 수 있어요.",
        may_replace="{date}의 “{text}”에서 바뀐 것 같아요. 둘 다 보관하고 새 내용을 먼저 쓸게요.",
        there_is_more="이 밖에도 더 있어요. 주제를 정해 물어보세요.",
        several="관련된 기억 {count}개를 찾았어요.",
        cut_short="다 담지 못해서 이것이 전부가 아닐 수 있어요. 기간이나 주제를 좁혀 물어보세요.",
        you_asked="대화 기록에 있는 질문이에요.",
        asked_nothing="대화 기록에 그런 질문은 없어요.",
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
