package agent.dominoes;

import java.util.List;

/**
 * All that one seat knows when it has a choice. Its lists cannot be changed, so copy one to sort
 * it.
 *
 * @param seat your seat; seats count from 0 and move in turn
 * @param hand your tiles, in the order received
 * @param ends the number that each open end shows; empty before the round's first tile. There are
 *     two, or in "fives" four once the spinner, which is the round's first double, has tiles on
 *     both sides
 * @param moves the legal moves, two or more, in the order of {@code hand}
 * @param table the tiles laid in this round, oldest first
 * @param plays the moves that laid them
 * @param history all that happened in this round, oldest first
 * @param drawn the tiles that you drew in this round, oldest first
 * @param handSizes how many tiles each seat holds, by seat
 * @param stockSize how many tiles lie face down
 * @param isOpeningFree whether the round's opener may lay any tile first; otherwise the highest
 *     tile dealt opens
 * @param scores the match score, by side; only in "fives" does it change within a round
 * @param moveTimeMs the time allowed for the whole batch that holds this observation
 * @param random from 0 to below 2^53, and the same whenever this observation is sent
 * @param movePoints in "fives", what each of {@code moves} scores at once; else empty
 */
public record Observation(
    Rules rules,
    int seat,
    List<Tile> hand,
    List<Integer> ends,
    List<Move> moves,
    List<Tile> table,
    List<Move> plays,
    List<Event> history,
    List<Tile> drawn,
    List<Integer> handSizes,
    int stockSize,
    boolean isOpeningFree,
    List<Integer> scores,
    int moveTimeMs,
    long random,
    List<Integer> movePoints) {
  /** One in which no move scores at once. */
  public Observation(
      Rules rules,
      int seat,
      List<Tile> hand,
      List<Integer> ends,
      List<Move> moves,
      List<Tile> table,
      List<Move> plays,
      List<Event> history,
      List<Tile> drawn,
      List<Integer> handSizes,
      int stockSize,
      boolean isOpeningFree,
      List<Integer> scores,
      int moveTimeMs,
      long random) {
    this(
        rules,
        seat,
        hand,
        ends,
        moves,
        table,
        plays,
        history,
        drawn,
        handSizes,
        stockSize,
        isOpeningFree,
        scores,
        moveTimeMs,
        random,
        List.of());
  }

  /** Your side, which is your index in {@code scores}. */
  public int side() {
    return seat % 2;
  }

  /**
   * The tiles that are in other hands or the stock, in the order of {@code rules.tiles()}. Each
   * call builds a list.
   */
  public List<Tile> unseen() {
    List<Tile> tiles = rules.tiles();
    tiles.removeAll(hand);
    tiles.removeAll(table);
    return tiles;
  }

  /** The open ends that a move would leave. */
  public List<Integer> endsAfter(Move move) {
    return rules.endsAfter(plays, ends, move);
  }

  /** What one of {@code moves} scores at once, which is 0 except in "fives". */
  public int points(Move move) {
    int index = movePoints.isEmpty() ? -1 : moves.indexOf(move);
    return index < 0 ? 0 : movePoints.get(index);
  }
}
