"""A LangGraph agent with LangMem's memory tools, on Memloupe. Each run is a new conversation.

pip install 'memloupe[langgraph]' langchain langchain-openai langmem orjson
python examples/langgraph_agent.py "Remember that I am allergic to peanuts."
python examples/langgraph_agent.py "Suggest a snack for me."
"""

import os
import sys

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langmem import create_manage_memory_tool, create_search_memory_tool

from memory import Engine
from memory.integrations.langgraph import MemloupeStore

NAMESPACE = ("memories", "mina")

with Engine.open(upkeep=True) as engine:
    agent = create_agent(
        ChatOpenAI(model=os.environ.get("MEMLOUPE_CHAT_MODEL", "gpt-5.4-mini"), use_responses_api=False),
        tools=[create_manage_memory_tool(NAMESPACE), create_search_memory_tool(NAMESPACE)],
        system_prompt="Search your memory before you answer, and save what the user says about themselves.",
        store=MemloupeStore(engine, user_at=1),
    )
    result = agent.invoke({"messages": [{"role": "user", "content": sys.argv[1]}]})
    print(result["messages"][-1].text)
