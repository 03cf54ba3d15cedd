"""How far a page can look ahead."""

from datetime import timedelta

STEPS = {
    "now": timedelta(0),
    **{f"+{hours} h": timedelta(hours=hours) for hours in (1, 6)},
    **{f"+{days} d": timedelta(days=days) for days in (1, 3, 7, 14, 30, 60, 90, 180, 365)},
}
