"""A widget, and a value in words, for any rule of the policy."""

from datetime import timedelta
from typing import Any

import streamlit as st

from memory.core.policy import LONGEST_LIFETIME, Policy, Topic

CHAT_MODEL_RULES = ("model_rerank", "query_expansions")
RECALL_RULES = [
    *(name for topic in (Topic.RETRIEVAL, Topic.SCORE, Topic.GATE) for name in Policy.rules(topic)),
    *CHAT_MODEL_RULES,
]

_UNITS = {"minutes": timedelta(minutes=1), "hours": timedelta(hours=1), "days": timedelta(days=1)}
_SCHEMA = Policy.model_json_schema()["properties"]


def title(name: str) -> str:
    return str(_SCHEMA[name]["title"])


def in_words(name: str, policy: Policy) -> str:
    value = getattr(policy, name)
    if isinstance(value, timedelta):
        return f"{value / _UNITS[_unit(name)]:g} {_unit(name)}"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(f"“{entry}”" for entry in value) or "none"
    return "none" if value is None else f"{value:,}"


def control(name: str, policy: Policy, *, key: str) -> Any:
    """Starts at the policy's value, and returns the one chosen, which `Policy.changed` validates."""
    rule, value = _SCHEMA[name], getattr(policy, name)
    label, common = title(name), {"key": key, "help": rule["description"]}
    if isinstance(value, bool):
        return st.toggle(label, value, **common)
    if isinstance(value, timedelta):
        unit = _UNITS[_unit(name)]
        label = f"{label}, {_unit(name)}"
        return unit * st.number_input(label, 0.0, LONGEST_LIFETIME / unit, value / unit, 1.0, "%g", **common)
    if isinstance(value, tuple):
        typed = st.text_area(
            f"{label}, one on each line", "\n".join(value), placeholder=r"EMP-\d{6}", **common
        )
        return tuple(filter(None, map(str.strip, typed.splitlines())))
    if rule.get("type") == "number":
        return st.slider(label, 0.0, 1.0, float(value), 0.01, **common)
    if "maximum" in rule:
        return st.number_input(label, rule["minimum"], rule["maximum"], value, **common)
    # Streamlit lets a number be cleared only if it starts out empty, so zero stands for none.
    return st.number_input(f"{label}, 0 for none", min_value=0, value=value or 0, step=1000, **common) or None


def _unit(name: str) -> str:
    default: timedelta = Policy.model_fields[name].default
    if default < timedelta(hours=1):
        return "minutes"
    return "hours" if default <= timedelta(days=1) else "days"
