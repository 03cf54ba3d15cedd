"""Alembic's entry point. Migrations run inside the caller's transaction, so each applies whole."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
