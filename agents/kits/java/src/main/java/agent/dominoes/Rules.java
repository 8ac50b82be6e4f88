package agent.dominoes;

import java.util.ArrayList;
import java.util.List;

/**
 * A rule set with its options filled in.
 *
 * @param name such as "burrinho"
 * @param highestNumber 6 for the double-six set
 * @param handSize the tiles dealt to each seat in the first round
 * @param target the score that wins the match
 */
public record Rules(
    String name, int highestNumber, int seats, int handSize, int target, Drawing drawing) {
  /** Whether a seat draws when none of its tiles fits. */
  public enum Drawing {
    NEVER,
    UNTIL_PLAYABLE
  }

  /** The whole set, in the order 0-0, 1-0, 1-1, 2-0 and so on. Each call builds a list. */
  public List<Tile> tiles() {
    List<Tile> tiles = new ArrayList<>();
    for (int high = 0; high <= highestNumber; high++) {
      for (int low = 0; low <= high; low++) {
        tiles.add(new Tile(high, low));
      }
    }
    return tiles;
  }
}
