"""The rules of forgetting, the jobs that run by themselves, and the ones that end a task or a user."""

from datetime import timedelta
from typing import Any

import streamlit as st

from memory.lifecycle.end_task import plan_end_task
from memory.scheduler import JobStatus, Scheduler
from memory.ui import markup, notices, palette, preview, words
from memory.ui.lifecycle import erasing
from memory.ui.markup import div, span
from memory.ui.session import Notice, View

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_PERIODS = {
    "short_lifetime": ("Short tier, hours", _HOUR),
    "work_lifetime": ("Work tier, days", _DAY),
    "long_lifetime": ("Long tier, days", _DAY),
    "trash_kept": ("Trash, days", _DAY),
}
_SWITCHES = {
    "promote_at_once": "Promote without asking",
    "model_importance": "The chat model scores importance",
    "model_labels": "The chat model labels similar pairs",
}


def show(view: View) -> None:
    with st.container(border=True):
        jobs = Scheduler(view.workspace).status()
        heads = (span("muted", name) for name in ("Job", "Last run", "Outcome", "Next run"))
        markup.show(
            div(
                "stack", markup.title("Scheduler"), div("schedule", heads, *(_job(job, view) for job in jobs))
            )
        )
    with st.form("policy"):
        _policy(view)
    with st.container(horizontal=True):
        no_task = None if view.scope.task else "Choose a task in the sidebar first."
        if st.button("End this task", disabled=bool(no_task), help=no_task, icon=":material/task_alt:"):
            preview.show(view, plan_end_task)
        if st.button("Erase this user", icon=":material/person_remove:"):
            erasing.user(view)


def _job(job: JobStatus, view: View) -> list[str]:
    if job.next_at is None:
        upcoming = "by hand"
    else:
        upcoming = f"in {words.duration(job.next_at - view.now)}" if job.next_at > view.now else "now"
    return [
        span("", job.name),
        span("muted", words.day_and_time(job.last_at) if job.last_at else "never"),
        span("", markup.badge("failed", palette.BAD) if job.failed else None, " ", job.outcome),
        span("muted", upcoming),
    ]


def _policy(view: View) -> None:
    policy = view.workspace.store.policy()
    markup.show(
        markup.title(
            "Policy", "For the whole workspace. A new lifetime applies from a memory's next write or renewal."
        )
    )

    def key(field: str) -> str:
        return f"policy-{view.place}-{field}"

    with st.container(horizontal=True):
        for field, (label, unit) in _PERIODS.items():
            st.number_input(
                label,
                value=getattr(policy, field) / unit,
                step=1.0,
                format="%g",
                max_value=36_500.0,
                min_value=0.0,
                key=key(field),
            )
        st.number_input(
            "Size budget, tokens",
            value=policy.size_budget,
            step=1000,
            placeholder="None",
            key=key("size_budget"),
        )
    with st.container(horizontal=True, gap="medium"):
        for field, label in _SWITCHES.items():
            st.checkbox(label, value=getattr(policy, field), key=key(field))

    def save() -> None:
        values: dict[str, Any] = {
            field: st.session_state[key(field)] for field in ("size_budget", *_SWITCHES)
        }
        values |= {field: st.session_state[key(field)] * unit for field, (_, unit) in _PERIODS.items()}
        with notices.reporting(view), view.workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(**values))
            view.desk.notices.append(Notice("The policy is saved."))

    st.form_submit_button("Save the policy", on_click=save)
