"""Self-consistency: the same prompt is answered again, and each answer is compared with the reply."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from memory.answering.citations import leading_claim
from memory.answering.entailment import give_one_answer
from memory.core.errors import ModelError
from memory.core.text import clean
from memory.core.turn import OtherAnswer, Turn
from memory.models.interfaces import ChatModel


def with_other_answers(turn: Turn, chat: ChatModel, count: int) -> Turn:
    """They are asked for all at once. The reply stays as it is, since the user has already read it."""

    def answer_again(_: int) -> OtherAnswer:
        try:
            text = clean("".join(chat.stream(turn.prompt)))
        except ModelError as error:
            return OtherAnswer(str(error), agrees=None)
        return OtherAnswer(
            text, give_one_answer(leading_claim(turn.reply), leading_claim(text), turn.message)
        )

    started = time.perf_counter()
    with ThreadPoolExecutor(count) as pool:
        others = tuple(pool.map(answer_again, range(count)))
    return replace(
        turn, other_answers=others, model_ms=turn.model_ms + (time.perf_counter() - started) * 1000
    )
