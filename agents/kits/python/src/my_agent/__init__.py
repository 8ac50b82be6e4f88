"""A domino agent. Its play is in `agent.py`."""
