"""Times and numbers as a person would say them."""

from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st

from memory.core.days import day_said, is_plain_date
from memory.core.text import counted, written_date


def viewer_zone() -> tzinfo:
    try:
        return ZoneInfo(st.context.timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError):
        return UTC


def day(moment: datetime) -> str:
    return written_date(moment.astimezone(viewer_zone()))


def day_and_time(moment: datetime) -> str:
    return f"{day(moment)}, {moment.astimezone(viewer_zone()):%H:%M}"


def said_on(moment: datetime) -> str:
    """For when something was said or happens, which may have been given as a plain date."""
    return written_date(day_said(moment, viewer_zone()))


def said_at(moment: datetime) -> str:
    return said_on(moment) if is_plain_date(moment) else day_and_time(moment)


def until(moment: datetime, now: datetime) -> str:
    return day_and_time(moment) if moment - now < timedelta(days=4) else day(moment)


def duration(length: timedelta) -> str:
    minutes = max(round(length / timedelta(minutes=1)), 1)
    if minutes < 60:
        return f"{minutes} min"
    return f"{round(minutes / 60)} h" if minutes < 48 * 60 else f"{round(minutes / 60 / 24)} d"


def milliseconds(ms: float) -> str:
    return f"{ms:.0f} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def memories(count: int) -> str:
    return counted(count, "memory", "memories")
