package agent.dominoes;

import java.util.List;
import java.util.Optional;

/**
 * Something that a seat did.
 *
 * @param ends the open ends just before it; a seat that draws or passes holds none of these numbers
 * @param tile the tile played or drawn; empty for a pass, and for another seat's draw
 * @param move empty unless it is a play
 */
public record Event(
    int seat, Action action, List<Integer> ends, Optional<Tile> tile, Optional<Move> move) {
  /** A kind of event. */
  public enum Action {
    PLAY,
    DRAW,
    PASS
  }
}
