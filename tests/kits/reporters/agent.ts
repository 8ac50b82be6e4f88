// Takes the place of the kit's agent, and prints the facts of ../positions.jsonl.

import { type Event, type Move, type Observation, Tile } from "./dominoes.js";

export const name = "reporter";
export const version = "1";
export const ruleSets = ["burrinho"];
export const maxBatch = 0;

const say = (fact: string, values: readonly unknown[]) => console.error(`${fact} = ${values.join(" ")}`);
const move = (it: Move | undefined) => (it ? `${it.tile}/${it.end}/${it.on ?? "_"}/${it.exposed ?? "_"}` : "_");
const event = (it: Event) => `${it.seat}:${it.action}:${it.ends.join()}:${it.tile ?? "_"}:${move(it.move)}`;

export function choose(seen: Observation): Move {
  const { rules, hand } = seen;
  const last = seen.moves.at(-1)!;
  if (seen.random === 1) throw new Error(`the start ${"é".repeat(5000)}`);
  if (seen.random === 2) return { ...last, end: 7 };
  const drawing = { never: "never", untilPlayable: "until_playable" }[rules.drawing];
  say("rules", [rules.name, rules.highestNumber, rules.seats, rules.handSize, rules.target, drawing]);
  say("set", rules.tiles);
  say("seat", [seen.seat]);
  say("side", [seen.side]);
  say("hand", hand);
  say("flipped", hand.map((tile) => Tile.of(tile.low, tile.high)));
  say("weights", hand.map((tile) => tile.weight));
  say("doubles", hand.filter((tile) => tile.isDouble));
  const numbers = [...Array(rules.highestNumber + 1).keys()];
  say("counts", numbers.map((number) => hand.reduce((sum, tile) => sum + tile.count(number), 0)));
  say("ends", [seen.ends.join()]);
  say("moves", seen.moves.map(move));
  say("ends_after", seen.moves.map((it) => seen.endsAfter(it).join()));
  say("points", seen.moves.map((it) => seen.points(it)));
  say("table", seen.table);
  say("plays", seen.plays.map(move));
  say("history", seen.history.map(event));
  say("drawn", seen.drawn);
  say("unseen", seen.unseen);
  say("hand_sizes", seen.handSizes);
  say("stock_size", [seen.stockSize]);
  say("is_opening_free", [Number(seen.isOpeningFree)]);
  say("scores", seen.scores);
  say("move_time_ms", [seen.moveTimeMs]);
  say("random", [seen.random]);
  return last;
}
