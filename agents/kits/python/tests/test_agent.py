from my_agent.agent import choose
from my_agent.kit import Observation, Tile


def test_plays_a_tile_that_fits() -> None:
    seen = Observation.of(hand="6-1 3-1 2-0", table="3-3 3-5 5-6")
    assert choose(seen).tile in (Tile(6, 1), Tile(3, 1))
