package agent.dominoes;

import java.util.ArrayList;
import java.util.List;

/**
 * A rule set with its options filled in.
 *
 * @param name such as "burrinho"
 * @param highestNumber 6 for the double-six set, and 9 in "cuban"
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

  /** The open ends that a move would leave, where a round's plays have left these ends. */
  public List<Integer> endsAfter(List<Move> plays, List<Integer> ends, Move move) {
    if (ends.size() == 2 && name.equals("fives") && coversSpinner(plays, move)) {
      int spinner = ends.get(move.end());
      return move.endsAfter(List.of(ends.get(0), ends.get(1), spinner, spinner));
    }
    return move.endsAfter(ends);
  }

  /** Whether it joins the last bare side of the first double. Only an opening double has two. */
  private static boolean coversSpinner(List<Move> plays, Move move) {
    for (int i = 0; i < plays.size(); i++) {
      if (plays.get(i).tile().isDouble()) {
        return i == 0
            ? plays.size() > 1 && move.end() != plays.get(1).end()
            : move.end() == plays.get(i).end();
      }
    }
    return false;
  }
}
