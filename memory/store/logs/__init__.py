"""The logs: journal, traces, chat turns and metric totals."""
