"""Watch what agents recall and write, as they do it."""

from memory.ui import session
from memory.ui.activity import live_feed

live_feed.show(session.view())
