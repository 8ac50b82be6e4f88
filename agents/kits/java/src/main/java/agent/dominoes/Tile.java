package agent.dominoes;

/** A pair of numbers. Compare tiles with {@code equals}; they work in sets and as keys. */
public record Tile(int high, int low) {
  /** Takes the two numbers in either order. */
  public Tile(int high, int low) {
    this.high = Math.max(high, low);
    this.low = Math.min(high, low);
    if (this.low < 0 || this.high > 9) {
      throw new IllegalArgumentException(high + "-" + low + " is not a tile");
    }
  }

  /** Its pips. */
  public int weight() {
    return high + low;
  }

  public boolean isDouble() {
    return high == low;
  }

  /** How many of its halves show this number: 0, 1 or 2. */
  public int count(int number) {
    return (high == number ? 1 : 0) + (low == number ? 1 : 0);
  }

  /** Such as {@code 6-1}. */
  @Override
  public String toString() {
    return high + "-" + low;
  }
}
