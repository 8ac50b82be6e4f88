package agent.dominoes;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * A tile, and where it goes.
 *
 * @param end the index in {@code ends} that it joins; 0 for a round's first tile
 * @param on the number that this end showed before; empty for a round's first tile
 * @param exposed the number that this end shows after; empty for a round's first tile
 */
public record Move(Tile tile, int end, OptionalInt on, OptionalInt exposed) {
  /**
   * What it would leave of these open ends. It never opens ends 2 and 3 of "fives", as {@link
   * Rules#endsAfter} does.
   */
  public List<Integer> endsAfter(List<Integer> ends) {
    if (exposed.isEmpty()) {
      return List.of(tile.high(), tile.low());
    }
    List<Integer> after = new ArrayList<>(ends);
    after.set(end, exposed.getAsInt());
    return List.copyOf(after);
  }

  /** Such as {@code 6-1 on 6 at end 0}. */
  @Override
  public String toString() {
    return tile + (on.isPresent() ? " on " + on.getAsInt() : "") + " at end " + end;
  }
}
