"""What the tour says, in each demo's language."""

from dataclasses import dataclass

from memory.core.text import Language


@dataclass(frozen=True, slots=True, kw_only=True)
class TourWords:
    offer: str
    heading: str
    end: str
    done: str
    close: str
    steps: tuple[tuple[str, str], ...]  # What each says, and its button.


TOUR_WORDS: dict[Language, TourWords] = {
    "en": TourWords(
        offer="Take the tour",
        heading="Tour",
        end="End",
        done="That was the tour. Ask anything here, or open My workspace in the sidebar.",
        close="Close",
        steps=(
            ("The agent jots down a passing remark: “{note}” Then you ask about it.", "Ask"),
            ("The answer cites its memory. See how that one beat the rest.", "See the evidence"),
            ("Passing remarks last a few hours. Let that time go by.", "Move the clock"),
            ("More memories have expired. Is the remark one of them?", "Ask again"),
            ("The answer no longer has it. Find the stage that lost it.", "Ask why not"),
            ("It had expired. Bring it back, and ask once more.", "Restore it and ask"),
            ("It is back, but only for a while. A pinned memory never expires.", "Pin it"),
            ("Now condense old talk into summary cards. Apply the preview to go on.", "Summarize"),
            ("Garbage collection (GC) trashes what has expired. Apply the preview to go on.", "Run GC"),
            ("The pinned remark was spared. The rest can be taken back too.", "Undo the GC"),
        ),
    ),
    "ko": TourWords(
        offer="둘러보기",
        heading="둘러보기",
        end="그만 보기",
        done="둘러보기가 끝났어요. 무엇이든 물어보거나, 사이드바에서 My workspace를 열어 보세요.",
        close="닫기",
        steps=(
            ("에이전트가 지나가는 말을 적어 둡니다. “{note}” 이제 이것을 물어볼게요.", "물어보기"),
            ("답은 근거가 된 기억을 인용해요. 그 기억이 왜 뽑혔는지 보세요.", "근거 보기"),
            ("지나가는 말은 몇 시간만 남아요. 그만큼 시간을 보내 볼게요.", "시계 돌리기"),
            ("만료된 기억이 늘었어요. 아까 그 말도 만료됐을까요?", "다시 묻기"),
            ("답에서 그 말이 빠졌어요. 어느 단계에서 빠졌는지 찾아보세요.", "이유 보기"),
            ("만료된 것이 원인이었어요. 되살린 뒤 한 번 더 물어볼게요.", "되살리고 묻기"),
            ("돌아왔지만 얼마 뒤 다시 만료돼요. 고정한 기억은 만료되지 않아요.", "고정하기"),
            ("이제 지난 대화를 요약 카드로 줄여요. 미리보기를 적용하면 넘어가요.", "요약하기"),
            ("정리(GC)는 만료된 기억을 휴지통으로 옮겨요. 미리보기를 적용하면 넘어가요.", "정리하기"),
            ("고정한 기억은 그대로 남았어요. 나머지도 되돌릴 수 있어요.", "정리 되돌리기"),
        ),
    ),
}
