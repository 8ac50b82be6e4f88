package agent;

import agent.dominoes.Move;
import agent.dominoes.Observation;
import agent.dominoes.Tile;
import agent.server.Description;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The file to edit. {@link Observation} describes what it can see. */
final class Agent {
  static final Description DESCRIPTION =
      new Description(
          "my-agent",
          // The version is stored with its results, so change it when the play changes.
          "1",
          List.of(
              "burrinho",
              "block",
              "draw",
              "partners",
              "fives",
              "latin",
              "cuban",
              "brazilian",
              "jamaican"),
          // The most observations in one call; 0 leaves that to the arena.
          0);

  private Agent() {}

  /**
   * Returns one of {@code seen.moves()}. Calls come from many matches in any order, so keep nothing
   * between them, and take any randomness from {@code seen.random()}.
   *
   * <p>This is h1: the tile whose numbers are the most common in the hand, then the heaviest, then
   * the first.
   */
  static Move choose(Observation seen) {
    return Collections.max(seen.moves(), Comparator.comparingInt(move -> score(seen, move.tile())));
  }

  private static int score(Observation seen, Tile tile) {
    int halves = 0;
    for (Tile held : seen.hand()) {
      halves += held.count(tile.high()) + held.count(tile.low());
    }
    return 100 * halves + tile.weight();
  }
}
