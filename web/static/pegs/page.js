// Peg solitaire: playing, drawing, hints, solutions and proofs.

import { failure, h, heading, patch } from "../dom.js";
import { readAddress } from "./address.js";
import { board } from "./board.js";
import { listBoards } from "./boards.js";
import { controls, pressKey, revealStep } from "./controls.js";
import { proofCard } from "./proof.js";
import { searchesCard } from "./searches.js";
import { Session } from "./session.js";
import { problemCard } from "./setup.js";
import { solverCard } from "./solver.js";
import { status } from "./status.js";
import { button } from "./widgets.js";

/** @param {HTMLElement} main */
export async function pegsPage(main) {
  const boards = await listBoards();
  const { game, settings, mistakes } = readAddress(new URLSearchParams(location.search), boards);
  const session = new Session(game, settings, draw);
  /** @type {import("./game.js").Game | undefined} */
  let shown;

  function draw() {
    const { position, proof, comparison } = session;
    const dismiss = button("Dismiss", () => (mistakes.splice(0), draw()));
    // The proof comes last, since it arrives by itself and must push no control aside.
    const cards = [
      problemCard(session, boards),
      solverCard(session),
      searchesCard(comparison, position),
      proof && proofCard(proof, position),
    ];
    patch(
      main,
      mistakes.length > 0 &&
        h("div", { class: "peg-mistakes", "data-key": "mistakes" }, failure(mistakes.join("\n")), dismiss),
      h(
        "div",
        { class: "pegs" },
        heading("Peg solitaire"),
        status(session),
        board(session),
        h("div", { class: "peg-panel" }, controls(session), cards),
      ),
    );
    if (shown !== session.game) revealStep();
    shown = session.game;
  }

  document.addEventListener("keydown", (event) => pressKey(session, event));
  for (const type of ["focusin", "pointerdown"]) main.addEventListener(type, () => session.history.endRun());
  session.refresh();
}
