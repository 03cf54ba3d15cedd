"""The plain `openai` client, with a memory. Each run is a new conversation.

python examples/openai_chat.py "I am allergic to peanuts."
python examples/openai_chat.py "Suggest a snack for me."
"""

import os
import sys
from uuid import uuid4

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

from memory import Engine, Scope

message, scope, conversation = sys.argv[1], Scope(user="mina"), uuid4().hex
model = os.environ.get("MEMLOUPE_CHAT_MODEL", "gpt-5.4-mini")

with Engine.open(upkeep=True) as engine, OpenAI() as client:
    briefing = engine.hooks.before_llm_call(message, scope=scope, conversation=conversation)
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": f"You are a helpful assistant.\n\n{briefing.block}"},
        {"role": "user", "content": message},
    ]
    answer = client.chat.completions.create(model=model, messages=messages).choices[0].message.content

    engine.hooks.after_llm_call(briefing, messages, answer, model=model)
    engine.learn(messages, scope=scope, conversation=conversation)
    print(answer)
