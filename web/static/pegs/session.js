// The page's state, and all that changes it.

import { pause } from "../dom.js";
import { writeAddress } from "./address.js";
import { atStep, claimOf, newGame, played, positionOf, withStart } from "./game.js";
import { ignoresFinish, isAnswered, solve } from "./goals.js";
import { Hints } from "./hints.js";
import { History } from "./history.js";
import { cellAt, EMPTY, isAmong, isLegal, isSame, isSolved, legalJumps, OFF, PEG, withCell } from "./puzzle.js";
import { Comparison } from "./searches.js";

/** @import { Settings } from "./address.js" */
/** @import { Game } from "./game.js" */

const MILLISECONDS_A_JUMP = 550;
const NEXT_CELL = { [PEG]: EMPTY, [EMPTY]: OFF, [OFF]: PEG };

export class Session {
  /** The peg that is about to jump. @type {Solver.Hole | undefined} */
  lifted;
  /** Where the Tab key enters the board. @type {Solver.Hole | undefined} */
  entry;
  /** The way that a peg is seen to move. @type {Solver.Jump | undefined} */
  landing;
  /** @type {{isSolving: boolean, plays: boolean, call: AbortController} | undefined} */
  job;
  /** Why Solve gave no line for this position. @type {{proof?: Solver.Proof, error?: unknown}} */
  setback = {};

  /** @param {Game} game @param {Settings} settings @param {() => void} draw */
  constructor(game, settings, draw) {
    const earlier = Array.from({ length: game.step }, (_, step) => atStep(game, step));
    this.history = new History(earlier, game);
    this.settings = settings;
    this.draw = draw;
    this.hints = new Hints(draw);
    this.comparison = new Comparison(() => this.refresh());
  }

  get game() {
    return this.history.present;
  }

  get isDrawing() {
    return this.settings.draw !== "nothing";
  }

  /** What the board shows. It is the start that is drawn on, however far the game has gone. */
  get position() {
    return this.settings.draw === "board" ? this.game.start : positionOf(this.game);
  }

  get hint() {
    const isWanted = this.settings.hints === "on" && !this.isDrawing && !this.job?.plays && !isSolved(this.position);
    return isWanted ? this.hints.of(this.position) : undefined;
  }

  get proof() {
    return this.setback.proof ?? this.hint?.proof;
  }

  get canSolve() {
    const isDone = isSolved(this.position) && !ignoresFinish(this.settings.goal);
    return !this.isDrawing && !isDone && legalJumps(this.position).length > 0;
  }

  /** Hints give way to what was asked for, since the solver has few threads. */
  refresh() {
    this.comparison.follow(this.position);
    this.hints.follow(this.hint && !this.job && !this.comparison.isRunning ? this.position : undefined);
    this.draw();
  }

  /** @param {(history: History<Game>) => void} alter */
  #alter(alter) {
    const before = this.game;
    alter(this.history);
    const { start, line, step } = this.game;
    const [forth, back] = [step === before.step + 1 && line[step - 1], step === before.step - 1 && before.line[step]];
    const way = forth || (back && { from: back.to, to: back.from });
    [this.landing, this.lifted, this.setback] = [(start === before.start && way) || undefined, undefined, {}];
    writeAddress(this.game, this.settings);
    this.refresh();
  }

  #cancel() {
    this.job?.call.abort();
    this.job = undefined;
  }

  /** @param {(game: Game) => Game} make @param {string} [run] as for the history */
  change(make, run) {
    this.#cancel();
    this.#alter((history) => history.change(make, run));
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    this.#cancel();
    this.#alter((history) => {
      const { start } = history.present;
      history[way]();
      // A drawing would hide that a jump was taken back.
      if (history.present.start === start) this.settings.draw = "nothing";
    });
  }

  /** @param {number} step @param {string} [run] */
  stepTo(step, run) {
    if (!this.isDrawing) this.change((game) => atStep(game, step), run);
  }

  /** @param {keyof Settings} name @param {string} value */
  set(name, value) {
    if (name !== "hints") this.#cancel();
    this.#alter(() => (this.settings[name] = value));
  }

  /** @param {Solver.Hole} hole */
  choose(hole) {
    const [{ start }, from] = [this.game, this.lifted];
    this.entry = hole;
    if (this.settings.draw === "board") {
      const drawn = withCell(start, hole, NEXT_CELL[cellAt(start, hole)]);
      this.change(() => withStart(newGame(start), drawn));
    } else if (this.settings.draw === "finish") {
      const others = start.finish.filter((other) => !isSame(other, hole));
      const finish = isAmong(hole, start.finish) ? others : [...others, hole];
      this.change((game) => withStart(game, { ...start, finish }));
    } else if (from && isLegal(this.position, { from, to: hole })) {
      this.change((game) => played(game, { from, to: hole }));
    } else {
      const canJump = legalJumps(this.position).some((jump) => isSame(jump.from, hole));
      this.lifted = canJump && !isSame(hole, from) ? hole : undefined;
      this.#cancel();
      this.refresh();
    }
  }

  stop() {
    this.#cancel();
    this.lifted = undefined;
    this.refresh();
  }

  /** Puts a line for the goal ahead of the position, unless one is there. @param {{plays: boolean}} options */
  async solve({ plays }) {
    this.#cancel();
    const { goal, time } = this.settings;
    const claim = claimOf(this.game);
    const isSolving = plays ? !isAnswered(this.game, goal) : claim?.goal !== goal || Boolean(claim.limit);
    const job = { isSolving, plays, call: new AbortController() };
    const { signal } = job.call;
    [this.job, this.lifted, this.setback] = [job, undefined, {}];
    this.refresh();
    try {
      if (isSolving) {
        const { game, proof } = await solve(this.game, goal, time, signal);
        signal.throwIfAborted();
        job.isSolving = false;
        this.#alter((history) => history.change(() => game));
        this.setback = { proof };
      }
      while (plays && !this.setback.proof && this.game.step < this.game.line.length) {
        this.#alter((history) => history.change((game) => atStep(game, game.step + 1)));
        if (this.game.step < this.game.line.length) await pause(MILLISECONDS_A_JUMP);
        signal.throwIfAborted();
      }
    } catch (error) {
      if (signal.aborted) return;
      this.setback = { error };
    }
    this.stop();
  }
}
