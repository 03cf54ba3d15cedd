"""A person's way of using the dashboard, through Streamlit's AppTest and with no browser.

What a run draws is laid out as HTML, with a container's key as the class `st-key-…`, as a browser has it.
A timer fires, and background work is done, only when a test asks. An exception on a page fails the test.
"""

import json
import time
from unittest.mock import patch
from urllib.parse import parse_qs, urlencode, urlsplit

from bs4 import BeautifulSoup
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Block

from memory.services.runtime import runtime
from memory.services.values import ModelState
from memory.workspace import Workspace

_PATIENCE_SECONDS = 300


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "It did not happen."
        time.sleep(0.02)


def finish_background_work(folder):
    """What the dashboard's background thread would get done, given time."""
    with Workspace.open(folder) as workspace:
        workspace.embedding.catch_up()
        workspace.review.scan()


def close_dashboard():
    runtime().close()
    runtime.cache_clear()


def text_of(*elements):
    return " ".join(" ".join(element.get_text() for element in elements).split())


class Tab:
    def __init__(self, script):
        self._script = script

    def open(self, address=""):
        """As typing an address does, this starts a new session."""
        self._app = AppTest.from_file(self._script, default_timeout=_PATIENCE_SECONDS)
        self._timers = set()
        parts = urlsplit(address)
        self._go(parts.path, parts.query)

    def reload(self):
        self.open(self.address)

    @property
    def address(self):
        page = self._app._registered_pages[self._app._finished_page_script_hash]
        return f"{page['url_pathname']}?{urlencode(self._app.query_params, doseq=True)}"

    # Reading

    def all(self, selector):
        return self._html.select(selector)

    def one(self, selector):
        assert self.all(selector), f"No {selector} in: {text_of(self._html)}"
        return self.all(selector)[0]

    def text(self, selector="main"):
        return text_of(*self.all(selector))

    def texts(self, selector):
        return [text_of(element) for element in self.all(selector)]

    def figure(self, name):
        found = [figure for figure in self.all(".figure") if text_of(figure.select_one(".heading")) == name]
        assert len(found) == 1, f"{name} in {self.texts('.figure')}"
        return text_of(found[0].b)

    @property
    def notices(self):
        return self.text(".callout")

    def notice(self, words):
        return self.text(f'.callout:-soup-contains("{words}")')

    @property
    def replies(self):
        return self.all('[class*="st-key-reply-"]')

    @property
    def source(self):
        """All that was sent to the browser."""
        return b"".join(message.SerializeToString() for message in self._app._last_run_msgs)

    def widget(self, label, within=None, *, kinds=None):
        """The first whose label or placeholder is `label`, or else the first that has it in them."""
        widgets = [
            node
            for node in self._nodes_in(within, "[data-widget]")
            if kinds is None or node.type in kinds.split()
        ]
        names = [(_label(node), getattr(node.proto, "placeholder", "")) for node in widgets]
        exact = [node for node, known in zip(widgets, names, strict=True) if label in known]
        partial = [node for node, known in zip(widgets, names, strict=True) if label in " ".join(known)]
        assert partial, f"No {label!r} among {[' '.join(known) for known in names]}"
        return (exact or partial)[0]

    def chart_data(self, within=None):
        """The traces of each chart."""
        return [json.loads(node.proto.spec)["data"] for node in self._nodes_in(within, "plotly_chart")]

    def chart_layout(self, within):
        return json.loads(self._nodes_in(within, "plotly_chart")[0].proto.spec)["layout"]

    # Acting

    def press(self, label, within=None):
        self.widget(label, within, kinds="button").click()
        self._run()

    def fill(self, label, value, within=None):
        """Type, slide or tick. In a form, it is sent with the form's button."""
        kinds = "text_input text_area number_input slider select_slider checkbox button_group feedback"
        widget = self.widget(label, within, kinds=kinds)
        widget.set_value(value)
        if not widget.proto.form_id:
            self._run()

    def choose(self, label, option):
        """Pick the option that starts so, or type a new one."""
        box = self.widget(label, kinds="selectbox")
        listed = [shown for shown in box.options if shown.startswith(option)]
        assert listed or box.proto.accept_new_options, f"No {option!r} among {box.options}"
        self._send(box.id, string_value=listed[0] if listed else option)

    def say(self, message):
        """Send a message, and return the text of its reply."""
        return self._reply_to(lambda: self.type(message))

    def type(self, message):
        self._app.chat_input[0].set_value(message)
        self._run()

    def suggest(self, question):
        return self._reply_to(lambda: self.press(question, ".st-key-suggestions"))

    def rate(self, reply, *, helpful):
        self._nodes_in(reply, "feedback")[0].set_value(int(helpful))
        self._run()

    def confirm(self):
        self.press("", "dialog .st-key-confirm")

    def toggle_first_box(self, within):
        box = self._nodes_in(within, "checkbox")[0]
        box.set_value(not box.value)

    def upload(self, files, within="aside"):
        """`files` maps names to contents. This does not wait for an import."""
        (uploader, *_) = self._nodes_in(within, "file_uploader")
        sent = [(name, content, "application/octet-stream") for name, content in files.items()]
        uploader.set_value(sent if uploader.accept_multiple_files else sent[0])
        self._run()

    def open_tab(self, name):
        container = self._nodes_in(self.one(f'tab[title^="{name}"]').parent.parent, "tab_container")[0]
        label = next(tab.label for tab in container.children.values() if tab.label.startswith(name))
        if parameter := container.proto.tab_container.query_param_key:
            self._app.query_params[parameter] = label
        if widget_id := container.proto.tab_container.id:  # Otherwise every tab is drawn already.
            self._send(widget_id, string_value=label)

    def download(self, label, within=None):
        """The file behind a button that makes it on demand."""
        add = MediaFileManager.add_deferred
        with patch.object(MediaFileManager, "add_deferred", autospec=True, side_effect=add) as offered:
            self._run()
        button = self.widget(label, within, kinds="download_button")
        return next(call.args[1] for call in offered.mock_calls if call.kwargs["element_id"] == button.id)()

    def drag(self, within, start, end):
        """Across a chart's time axis."""
        (chart,) = self._nodes_in(within, "plotly_chart")
        box = {"x": [f"{moment:%Y-%m-%d %H:%M}" for moment in (start, end)], "y": [0, 1]}
        chosen = {"points": [], "point_indices": [], "box": [box], "lasso": []}
        self._send(chart.proto.id, string_value=json.dumps({"selection": chosen}))

    def select(self, within=None, **selection):
        """In a table: `rows` are ticked, and `cells` clicked."""
        (table,) = self._nodes_in(within, "dataframe")
        chosen = {"rows": [], "columns": [], "cells": []} | selection
        self._send(table.proto.id, string_value=json.dumps({"selection": chosen}))

    def click(self, element):
        """On a part of HTML that reports its clicks."""
        number = int(element.css.closest("[data-cites]")["data-cites"])
        component = self._node(element.find_parent("bidi_component"))
        event = json.dumps([{"event": "cited", "value": number}])
        self._send(
            _make_trigger_id(component.proto.id, "events"), component.proto.id, json_trigger_value=event
        )

    def follow(self, label, within=None):
        link = self.widget(label, within, kinds="page_link").proto
        self._go(link.page, link.query_string)

    def dismiss_dialog(self):
        self.one("dialog")
        self._run()

    def tick(self):
        """Fire each timer that the page has set."""
        for fragment in list(self._timers):
            if self._app._fragment_storage.contains(fragment):
                self._app._run(self._app._tree.get_widget_states(), fragment_id=fragment)
                self._read()

    def wait_for_import(self):
        wait_until(lambda: self.tick() or not self.all("progress"))

    # Running

    def _reply_to(self, send):
        before = len(self.replies)
        send()
        assert len(self.replies) == before + 1, self.notices
        return text_of(self.replies[-1])

    def _go(self, page, query):
        self._app.query_params = parse_qs(query)
        self._app.switch_page(f"pages/{page or 'chat'}.py")
        self._run()
        if self.all("aside .bar"):  # A model is loading.
            models = runtime().services(self._app.query_params["workspace"]).models
            wait_until(lambda: all(status.state is not ModelState.LOADING for status in models.status()))
            self.tick()

    def _run(self):
        self._app.run()
        self._read()

    def _send(self, widget_id, element_id=None, **value):
        """What a browser sends, for the widgets that AppTest cannot work."""
        states = self._app._tree.get_widget_states()
        others = [state for state in states.widgets if state.id != widget_id]
        states = type(states)(widgets=others)
        states.widgets.add(id=widget_id, **value)
        deltas = (message.delta for message in self._app._last_run_msgs)
        drawn = next(
            delta for delta in deltas if (element_id or widget_id).encode() in delta.SerializeToString()
        )
        self._app._run(states, fragment_id=drawn.fragment_id)
        self._read()

    def _read(self):
        assert not self._app.exception, "\n".join(
            line for error in self._app.exception for line in (*error.stack_trace, error.message)
        )
        messages = self._app._last_run_msgs
        self._timers |= {sent.auto_rerun.fragment_id for sent in messages if sent.HasField("auto_rerun")}
        self._html, self._nodes = BeautifulSoup("", "html.parser"), []
        self._html.append(self._draw(self._app._tree))

    def _draw(self, node):
        element = self._html.new_tag({"sidebar": "aside"}.get(node.type, node.type))
        element["data-node"] = str(len(self._nodes))
        self._nodes.append(node)
        if getattr(node, "key", None):
            element["class"] = [f"st-key-{node.key}"]
        if isinstance(node, Block):
            if node.type == "tab":
                element["title"] = node.label
            element.extend([self._draw(child) for _, child in sorted(node.children.items())])
        elif node.type in ("html", "bidi_component"):
            html = node.proto.body if node.type == "html" else json.loads(node.proto.json)
            if not html.startswith("<style"):
                element.append(BeautifulSoup(html, "html.parser"))
            # Nothing of the product's own is fetched, so these came of a user's text.
            assert not element.select('img:not([src^="data:"]), a[href]:not(.other-user)'), html
        elif node.type == "dataframe":
            element.string = node.value.to_csv()
        elif node.type in ("markdown", "caption", "text", "code"):
            assert node.type in ("text", "code") or "![" not in node.value
            element.string = node.value
        else:
            element["data-widget"], element.string = "", _label(node)
        element.append(" ")
        return element

    def _node(self, element):
        return self._nodes[int(element["data-node"])]

    def _nodes_in(self, within, selector):
        """`within` is an element, a selector, or None for the whole page."""
        place = self.one(within) if isinstance(within, str) else within or self._html
        found = [place] if place.parent and place.css.match(selector) else place.select(selector)
        return [self._node(element) for element in found if element.has_attr("data-node")]


def _label(node):
    return getattr(node.proto, "label", "")
