"""Watch what agents recall and write, as they do it."""

from memory.ui import session
from memory.ui.activity import watching

watching.show(session.view())
