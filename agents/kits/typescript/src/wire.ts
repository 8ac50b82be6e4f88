// Between the contract's flat lists and the types of dominoes.ts.

import { type Event, type Move, type Observation, type Rules, Tile } from "./dominoes.js";
import { Action } from "./generated/boneyard/dominoes/v1/Action.js";
import { Drawing } from "./generated/boneyard/dominoes/v1/Drawing.js";
import type { Observation__Output as Wire } from "./generated/boneyard/dominoes/v1/Observation.js";

/** The whole set for each highest number. */
const SETS: Tile[][] = [];
for (let high = 0; high <= 9; high++) {
  const added = Array.from({ length: high + 1 }, (_, low) => Tile.of(high, low));
  SETS.push([...(SETS.at(-1) ?? []), ...added]);
}

export function readObservation(wire: Wire): Observation {
  const rules = readRules(wire);
  const hand = wire.hand.map(readTile);
  const table = wire.tableTiles.map(readTile);
  const { plays, history } = replay(wire, table);
  if (isFives(wire) && wire.movePoints.length < wire.moveTiles.length) {
    throw new Error("the observation's move_points is too short");
  }
  return {
    rules,
    seat: wire.seat,
    side: wire.seat % 2,
    hand,
    ends: wire.ends,
    moves: readMoves(wire),
    table,
    plays,
    history,
    drawn: wire.drawn.map(readTile),
    unseen: rules.tiles.filter((tile) => !hand.includes(tile) && !table.includes(tile)),
    handSizes: wire.handSizes,
    stockSize: wire.stockSize,
    isOpeningFree: wire.isOpeningFree,
    scores: wire.scores,
    moveTimeMs: wire.moveTimeMs,
    random: wire.random,
    endsAfter: (move) => endsAfter(wire, table.length, wire.ends, move),
    points: (move) => wire.movePoints[indexOf(move, wire)] ?? 0,
  };
}

/** The move's index, or -1. It looks in the wire's lists, since the agent may have sorted its own. */
export function indexOf(move: Move | undefined, wire: Wire): number {
  const { moveTiles, moveEnds } = wire;
  return moveTiles.findIndex((code, i) => readTile(code) === move?.tile && moveEnds[i] === move.end);
}

function readTile(code: number): Tile {
  return Tile.of(Math.floor(code / 10), code % 10);
}

function readRules({ rules }: Wire): Rules {
  if (rules?.drawing !== Drawing.DRAWING_NEVER && rules?.drawing !== Drawing.DRAWING_UNTIL_PLAYABLE) {
    throw new Error("the observation's rules.drawing is missing, or newer than this agent");
  }
  const { name, highestNumber, seats, handSize, target } = rules;
  const drawing = rules.drawing === Drawing.DRAWING_NEVER ? "never" : "untilPlayable";
  const tiles = SETS[highestNumber];
  if (!tiles) throw new Error("the observation's rules.highest_number is over 9");
  return { name, highestNumber, seats, handSize, target, drawing, tiles };
}

function readMoves(wire: Wire): Move[] {
  if (wire.moveTiles.length === 0) throw new Error("the observation has no legal move");
  const { moveTiles, moveEnds, ends } = wire;
  return moveTiles.map((code, i) => moveOf(readTile(code), at(moveEnds, i, "move_ends"), ends));
}

function moveOf(tile: Tile, end: number, ends: readonly number[]): Move {
  if (ends.length === 0) return { tile, end, on: undefined, exposed: undefined };
  const on = at(ends, end, "ends");
  return { tile, end, on, exposed: tile.weight - on };
}

function isFives({ rules }: Wire): boolean {
  return rules?.name === "fives";
}

/** `ends` are those that the table's first `laid` tiles left. */
function endsAfter(wire: Wire, laid: number, ends: readonly number[], { tile, end, exposed }: Move): number[] {
  if (exposed === undefined) return [tile.high, tile.low];
  const after = ends.map((number, i) => (i === end ? exposed : number));
  if (ends.length === 2 && isFives(wire) && coversSpinner(wire, laid, end)) {
    after.push(tile.weight - exposed, tile.weight - exposed);
  }
  return after;
}

/** Whether `end` is the last bare side of the first double. Only an opening double has two. */
function coversSpinner({ tableTiles, tableEnds }: Wire, laid: number, end: number): boolean {
  const spinner = tableTiles.slice(0, laid).findIndex((code) => readTile(code).isDouble);
  return spinner === 0 ? laid > 1 && end !== tableEnds[1] : end === tableEnds[spinner];
}

function replay(wire: Wire, table: readonly Tile[]): { plays: Move[]; history: Event[] } {
  const plays: Move[] = [];
  let ends: readonly number[] = [];
  let drawn = 0;
  const history = wire.historyActions.map((action, i): Event => {
    const seat = at(wire.historySeats, i, "history_seats");
    switch (action) {
      case Action.ACTION_PLAY: {
        const tile = at(table, plays.length, "table_tiles");
        const move = moveOf(tile, at(wire.tableEnds, plays.length, "table_ends"), ends);
        const event: Event = { seat, action: "play", ends, tile, move };
        ends = endsAfter(wire, plays.length, ends, move);
        plays.push(move);
        return event;
      }
      case Action.ACTION_DRAW: {
        const tile = seat === wire.seat ? readTile(at(wire.drawn, drawn++, "drawn")) : undefined;
        return { seat, action: "draw", ends, tile, move: undefined };
      }
      case Action.ACTION_PASS:
        return { seat, action: "pass", ends, tile: undefined, move: undefined };
      default:
        throw new Error(`the observation's history has the unknown action ${action}`);
    }
  });
  return { plays, history };
}

function at<T>(list: readonly T[], index: number, field: string): T {
  const item = list[index];
  if (item === undefined) throw new Error(`the observation's ${field} is too short`);
  return item;
}
