"""The game's types, and the loader of exported decisions.

Only the names in `__all__` are meant for authors. The rest of this package runs the server.
"""

from .decisions import Decision, Ending, load_decisions
from .game import Action, Drawing, Event, Move, Rules, Tile
from .observation import Observation, parse_request

__all__ = [
    "Action",
    "Decision",
    "Drawing",
    "Ending",
    "Event",
    "Move",
    "Observation",
    "Rules",
    "Tile",
    "load_decisions",
    "parse_request",
]
