"""An agent of the OpenAI Agents SDK that remembers. Each run is a new conversation.

pip install 'memloupe[openai-agents]'
python examples/openai_agents_agent.py "I am allergic to peanuts."
python examples/openai_agents_agent.py "Suggest a snack for me."
"""

import os
import sys
from uuid import uuid4

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner
from openai import AsyncOpenAI

from memory import Engine, Scope

message, scope, conversation = sys.argv[1], Scope(user="mina"), uuid4().hex
name = os.environ.get("MEMLOUPE_CHAT_MODEL", "gpt-5.4-mini")

with Engine.open(upkeep=True) as engine:
    briefing = engine.hooks.before_llm_call(message, scope=scope, conversation=conversation)
    instructions = f"You are a helpful assistant.\n\n{briefing.block}"
    agent = Agent(
        "Assistant", instructions=instructions, model=OpenAIChatCompletionsModel(name, AsyncOpenAI())
    )
    # The SDK would otherwise upload its trace, with the memories in it, to OpenAI.
    answer = Runner.run_sync(agent, message, run_config=RunConfig(tracing_disabled=True)).final_output

    prompt = [{"role": "system", "content": instructions}, {"role": "user", "content": message}]
    engine.hooks.after_llm_call(briefing, prompt, answer, model=name)
    engine.learn(message, scope=scope, conversation=conversation)
    print(answer)
