"""Self-consistency: the same prompt is answered again, and each answer is compared with the reply."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import reduce

from memory.answering.citations import leading_claim
from memory.answering.entailment import give_one_answer
from memory.core.errors import ModelError
from memory.core.text import clean
from memory.core.turn import OtherAnswer, Turn
from memory.models.interfaces import ChatModel, continued


def with_other_answers(turn: Turn, chat: ChatModel, count: int) -> Turn:
    """They are asked for all at once. The reply stays as it is, since the user has already read it."""

    def answer_again() -> OtherAnswer:
        try:
            text = clean(reduce(continued, chat.stream(turn.prompt), ""))
        except ModelError as error:
            return OtherAnswer(str(error), agrees=None)
        return OtherAnswer(
            text, give_one_answer(leading_claim(turn.reply), leading_claim(text), turn.message)
        )

    started = time.perf_counter()
    with ThreadPoolExecutor(count) as pool:
        # In this thread's context, so that their token usage is counted.
        calls = [pool.submit(copy_context().run, answer_again) for _ in range(count)]
    others = tuple(call.result() for call in calls)
    return replace(
        turn, other_answers=others, model_ms=turn.model_ms + (time.perf_counter() - started) * 1000
    )
