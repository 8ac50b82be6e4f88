// The game, as one seat sees it.

/** There is one object for each tile, so `===`, `includes` and `Set` work. */
export class Tile {
  static readonly #made: Tile[] = [];

  private constructor(
    readonly high: number,
    readonly low: number,
  ) {}

  /** The tile with these two numbers, in either order. */
  static of(a: number, b: number): Tile {
    const high = Math.max(a, b);
    const low = Math.min(a, b);
    if (!Number.isInteger(a) || !Number.isInteger(b) || low < 0 || high > 9) {
      throw new RangeError(`${a}-${b} is not a tile`);
    }
    return (Tile.#made[10 * high + low] ??= new Tile(high, low));
  }

  /** Its pips. */
  get weight(): number {
    return this.high + this.low;
  }

  get isDouble(): boolean {
    return this.high === this.low;
  }

  /** How many of its halves show this number: 0, 1 or 2. */
  count(number: number): number {
    return Number(this.high === number) + Number(this.low === number);
  }

  /** Such as `6-1`. */
  toString(): string {
    return `${this.high}-${this.low}`;
  }

  /** Makes `console.log` print it the same way. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

/** A tile, and where it goes. */
export interface Move {
  readonly tile: Tile;
  /** The index in `ends` that it joins; 0 for a round's first tile. */
  readonly end: number;
  /** The number that this end showed before; undefined for a round's first tile. */
  readonly on: number | undefined;
  /** The number that this end shows after; undefined for a round's first tile. */
  readonly exposed: number | undefined;
}

/** Something that a seat did. `tile` is the one played or drawn, but another seat's draw stays hidden. */
export type Event = {
  readonly seat: number;
  /** The open ends just before it. A seat that draws or passes holds none of these numbers. */
  readonly ends: readonly number[];
} & (
  | { readonly action: "play"; readonly tile: Tile; readonly move: Move }
  | { readonly action: "draw"; readonly tile: Tile | undefined; readonly move: undefined }
  | { readonly action: "pass"; readonly tile: undefined; readonly move: undefined }
);

/** A rule set with its options filled in. */
export interface Rules {
  /** Such as "burrinho". */
  readonly name: string;
  /** 6 for the double-six set, and 9 in "cuban". */
  readonly highestNumber: number;
  readonly seats: number;
  /** The tiles dealt to each seat in the first round. */
  readonly handSize: number;
  /** The score that wins the match. */
  readonly target: number;
  /** Whether a seat draws when none of its tiles fits. */
  readonly drawing: "never" | "untilPlayable";
  /** The whole set, in the order 0-0, 1-0, 1-1, 2-0 and so on. */
  readonly tiles: readonly Tile[];
}

/** All that one seat knows when it has a choice. */
export interface Observation {
  readonly rules: Rules;
  /** Your seat. Seats count from 0 and move in turn. */
  readonly seat: number;
  /** Your side, which is your seat modulo 2, and your index in `scores`. */
  readonly side: number;
  /** Your tiles, in the order received. */
  readonly hand: readonly Tile[];
  /**
   * The number that each open end shows; empty before the round's first tile. There are two, or
   * in "fives" four once the spinner, which is the round's first double, has tiles on both sides.
   */
  readonly ends: readonly number[];
  /** The legal moves, two or more, in the order of `hand`. */
  readonly moves: readonly Move[];
  /** The tiles laid in this round, oldest first. */
  readonly table: readonly Tile[];
  /** The moves that laid them. */
  readonly plays: readonly Move[];
  /** All that happened in this round, oldest first. */
  readonly history: readonly Event[];
  /** The tiles that you drew in this round, oldest first. */
  readonly drawn: readonly Tile[];
  /** The tiles that are in other hands or the stock, in the order of `rules.tiles`. */
  readonly unseen: readonly Tile[];
  /** How many tiles each seat holds, by seat. */
  readonly handSizes: readonly number[];
  /** How many tiles lie face down. */
  readonly stockSize: number;
  /** Whether the round's opener may lay any tile first. Otherwise the highest tile dealt opens. */
  readonly isOpeningFree: boolean;
  /** The match score, by side. Only in "fives" does it change within a round. */
  readonly scores: readonly number[];
  /** The time allowed for the whole batch that holds this observation. */
  readonly moveTimeMs: number;
  /** A whole number below 2^53, the same whenever this observation is sent. Use `%`: `&` keeps 32 bits. */
  readonly random: number;
  /** The open ends that a move would leave. */
  endsAfter(move: Move): readonly number[];
  /** What one of `moves` scores at once, which is 0 except in "fives". */
  points(move: Move): number;
}
