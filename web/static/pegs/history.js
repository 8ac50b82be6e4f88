// Undo and Redo, over whole states.

/** @template State */
export class History {
  /** @type {State[]} */
  future = [];
  /** @type {string | undefined} */
  #run;

  /** @param {State[]} past @param {State} present */
  constructor(past, present) {
    this.past = past;
    this.present = present;
  }

  /**
   * Changes of one `run` replace each other, and each starts from the state before the first. So typing 12 is one
   * change, in which the 1 has cut nothing off.
   * @param {(state: State) => State} make @param {string} [run]
   */
  change(make, run) {
    if (run && run === this.#run) this.present = /** @type {State} */ (this.past.pop());
    this.endRun();
    const next = make(this.present);
    if (JSON.stringify(next) === JSON.stringify(this.present)) return;
    this.past.push(this.present);
    [this.present, this.future, this.#run] = [next, [], run];
  }

  endRun() {
    this.#run = undefined;
  }

  undo() {
    this.#move(this.past, this.future);
  }

  redo() {
    this.#move(this.future, this.past);
  }

  /** @param {State[]} from @param {State[]} to */
  #move(from, to) {
    this.endRun();
    const next = from.pop();
    if (next === undefined) return;
    to.push(this.present);
    this.present = next;
  }
}
