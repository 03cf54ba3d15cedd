"""The Jobs tab: the scheduler's state, and buttons that end a task or erase a user."""

import streamlit as st

from memory.core.plan import Job
from memory.services.values import JobStatus
from memory.ui import erase_dialogs, markup, palette, preview, sidebar, words
from memory.ui.markup import div, span
from memory.ui.session import View


def show(view: View) -> None:
    with st.container(border=True):
        jobs = view.services.lifecycle.scheduled_jobs()
        heads = (span("muted", name) for name in ("Job", "Last run", "Outcome", "Next run"))
        markup.show(
            div(
                "stack", markup.title("Scheduler"), div("schedule", heads, *(_job(job, view) for job in jobs))
            )
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(
            "pages/settings.py",
            label="Lifetimes and the size budget",
            icon=":material/settings:",
            query_params=sidebar.address(),
        )
        no_task = None if view.scope.task else "Choose a task in the sidebar first."
        if st.button("End this task", disabled=bool(no_task), help=no_task, icon=":material/task_alt:"):
            preview.show_job(view, Job.END_TASK)
        if st.button("Erase this user", icon=":material/person_remove:"):
            erase_dialogs.user(view)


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
