// Between the contract's flat lists and the types of dominoes.ts.

import { type Event, type Move, type Observation, type Rules, Tile } from "./dominoes.js";
import { Action } from "./generated/boneyard/dominoes/v1/Action.js";
import { Drawing } from "./generated/boneyard/dominoes/v1/Drawing.js";
import type { Observation__Output as Wire } from "./generated/boneyard/dominoes/v1/Observation.js";

export function readObservation(wire: Wire): Observation {
  return {
    rules: readRules(wire),
    seat: wire.seat,
    hand: wire.hand.map(readTile),
    ends: wire.ends,
    moves: readMoves(wire),
    table: wire.tableTiles.map(readTile),
    history: readHistory(wire),
    drawn: wire.drawn.map(readTile),
    handSizes: wire.handSizes,
    stockSize: wire.stockSize,
    isOpeningFree: wire.isOpeningFree,
    scores: wire.scores,
    moveTimeMs: wire.moveTimeMs,
    random: wire.random,
  };
}

/** The move's index, or -1. It looks in the wire's lists, since the agent may have sorted its own. */
export function indexOf(move: Move | undefined, wire: Wire): number {
  return wire.moveTiles.findIndex((code, i) => readTile(code) === move?.tile && wire.moveEnds[i] === move.end);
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
  return { name, highestNumber, seats, handSize, target, drawing };
}

function readMoves(wire: Wire): Move[] {
  if (wire.moveTiles.length === 0) throw new Error("the observation has no legal move");
  return wire.moveTiles.map((code, i) => {
    const tile = readTile(code);
    const end = at(wire.moveEnds, i, "move_ends");
    if (wire.ends.length === 0) return { tile, end, joined: undefined, exposed: undefined };
    const joined = at(wire.ends, end, "ends");
    return { tile, end, joined, exposed: tile.weight - joined };
  });
}

/** Works back from the open ends, which holds however many of them a rule set has. */
function readPlays(wire: Wire): Move[] {
  const ends = [...wire.ends];
  const plays: Move[] = [];
  for (let i = wire.tableTiles.length - 1; i >= 0; i--) {
    const tile = readTile(at(wire.tableTiles, i, "table_tiles"));
    const end = at(wire.tableEnds, i, "table_ends");
    if (i === 0) {
      plays.push({ tile, end, joined: undefined, exposed: undefined });
    } else {
      const exposed = at(ends, end, "ends");
      ends[end] = tile.weight - exposed;
      plays.push({ tile, end, joined: ends[end], exposed });
    }
  }
  return plays.reverse();
}

function readHistory(wire: Wire): Event[] {
  const plays = readPlays(wire);
  let played = 0;
  let drawn = 0;
  return wire.historyActions.map((action, i) => {
    const seat = at(wire.historySeats, i, "history_seats");
    switch (action) {
      case Action.ACTION_PLAY:
        return { action: "play", seat, move: at(plays, played++, "table_tiles") };
      case Action.ACTION_DRAW: {
        const tile = seat === wire.seat ? readTile(at(wire.drawn, drawn++, "drawn")) : undefined;
        return { action: "draw", seat, tile };
      }
      case Action.ACTION_PASS:
        return { action: "pass", seat };
      default:
        throw new Error(`the observation's history has the unknown action ${action}`);
    }
  });
}

function at<T>(list: readonly T[], index: number, field: string): T {
  const item = list[index];
  if (item === undefined) throw new Error(`the observation's ${field} is too short`);
  return item;
}
