"""The Compare tab: one question under two settings."""

import streamlit as st

from memory.services.values import Shift, compare
from memory.ui import markup
from memory.ui.markup import div
from memory.ui.retrieval import controls, fates, side_by_side
from memory.ui.retrieval.workbench import Setup, Workbench
from memory.ui.session import View


def show(view: View, bench: Workbench) -> None:
    saved, a, b = view.services.settings.policy(), bench.baseline, bench.setup
    first, second = bench.run(view, a), bench.run(view, b)
    others = {Shift.LEFT: (second, "B"), Shift.ENTERED: (first, "A")}
    notes = {
        difference.memory_id: f"{fates.name_of(difference.memory_id, trace)} under {name}"
        for difference in compare(first, second)
        for shift, (trace, name) in others.items()
        if difference.shift is shift
    }
    if any(controls.differences(a, b, saved)):
        markup.show(side_by_side.tally(first, second))
    else:
        markup.show(div("muted", "A and B are the same so far. Move a control, and B follows it."))
    markup.linked(
        side_by_side.chart(
            side_by_side.Side(
                "A: as saved" if a == Setup() else "A: held", first, controls.differences(a, b, saved)
            ),
            side_by_side.Side("B: the controls", second, controls.differences(b, a, saved)),
            notes,
        ),
        key="compared",
    )

    def hold(setup: Setup) -> None:
        bench.baseline = setup

    left, right = st.columns(2, gap="xlarge")
    with left, st.container(horizontal=True, gap="xxsmall"):
        controls.save_button("Save A as the policy", a, saved, key="save-a")
        st.button("Reset A", size="small", disabled=a == Setup(), on_click=hold, args=(Setup(),))
    with right, st.container(horizontal=True, gap="xxsmall"):
        controls.save_button("Save B as the policy", b, saved, key="save-b")
        st.button("Hold B as A", size="small", disabled=a == b, on_click=hold, args=(b,))
