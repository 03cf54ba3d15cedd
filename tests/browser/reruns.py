"""Follows the page's socket, since the page itself looks idle between a click and the run that it starts."""

import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_IGNORED_AFTER_SECONDS = 10  # The server drops a request from a fragment that is gone.
_PATIENCE_SECONDS = 120


class Reruns:
    def __init__(self, page):
        self._page = page
        self._requested_at = None
        self._running = False
        self.exceptions = []
        page.on("websocket", self._follow)

    def wait(self):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            self._page.evaluate("new Promise(done => setTimeout(done, 40))")  # A widget sends on a timer.
            now = time.monotonic()
            awaited = self._requested_at and now - self._requested_at < _IGNORED_AFTER_SECONDS
            if not (awaited or self._running):
                return
            assert now < deadline, "The page did not finish its run."

    def _follow(self, socket):
        self._requested_at, self._running = time.monotonic(), False
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self._requested_at = time.monotonic()

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.delta.new_element.HasField("exception"):
            self.exceptions.append(str(message.delta.new_element.exception))
        elif message.HasField("new_session") and self._requested_at:
            self._requested_at, self._running = None, True
        elif message.HasField("script_finished"):
            self._running &= message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
