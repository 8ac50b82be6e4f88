// Submitting a folder or a zip archive.

import { isRefusal, leagues, PERMISSION_DENIED } from "../api.js";
import { caller } from "../caller.js";
import { failure, fill, h, note } from "../dom.js";
import { field } from "../fields.js";
import { counted } from "../text.js";
import { ask } from "../dialog.js";
import { readFolder, readZip } from "./submission.js";
import { bytes, entryAddress, isLate } from "./words.js";

const LISTED = 6;

export const NO_CODE = "This server takes no code, since it was started without --submissions.";

/** Whether the league would take the caller's code. @param {League.GetLeagueResponse} answer */
export const maySubmit = ({ league, runs_submissions }) =>
  caller.isPlayer && runs_submissions && league.state === "LEAGUE_STATE_OPEN" && !isLate(league);

/** @param {string} label @param {string[]} paths */
function listed(label, paths) {
  const more = paths.length > LISTED ? ` and ${paths.length - LISTED} more` : "";
  return paths.length > 0 && h("small", {}, `${label}: ${paths.slice(0, LISTED).join(", ")}${more}`);
}

/** @param {import("./submission.js").Submission} submission */
function summary({ name, files, size, leftOut }) {
  const programs = files.filter((file) => file.is_executable).map(({ path }) => path);
  const facts = `: ${counted(files.length, "file")}, ${bytes(size)}`;
  return [h("strong", {}, name), facts, listed("Executable", programs), listed("Left out", leftOut)];
}

/** It leads to the version's page. @param {string} league @param {string} entry the one that is suggested */
export function upload(league, entry) {
  const name = h("input", { value: entry, required: true, autocapitalize: "off", spellcheck: "false" });
  const found = h(
    "div",
    { class: "found name", role: "status" },
    note("Choose the folder with your boneyard.toml, or a zip of it."),
  );
  /** @type {ReturnType<typeof readZip> | undefined} */
  let chosen;

  /** @param {string} label @param {import("../dom.js").Attributes} kind @param {typeof readZip} read */
  function picker(label, kind, read) {
    async function onchange() {
      const reading = (chosen = read([...(input.files ?? [])]));
      // Otherwise the same choice, made again after an edit, would be no change.
      input.value = "";
      fill(found, h("p", { class: "waiting" }, "Reading…"));
      const view = await reading.then(summary, failure);
      if (reading === chosen) fill(found, view);
    }
    const input = h("input", { type: "file", ...kind, onchange });
    return h("label", { class: "button picker" }, label, input);
  }

  async function act() {
    const submission = await chosen?.catch(() => undefined);
    if (!submission) throw new Error(chosen ? "Mend that, and choose it again." : "Choose a folder or a zip first.");
    return leagues("Submit", { league, entry: name.value, folder: { files: submission.files } }).catch((error) => {
      throw isRefusal(error, PERMISSION_DENIED) ? new Error(error.message.replace(" with --as", "")) : error;
    });
  }

  /** @param {League.SubmitResponse} answer */
  const then = ({ version, is_new }) =>
    location.assign(entryAddress(league, version.entry, version.number) + (is_new ? "" : "&known"));

  const pickers = [
    picker("Choose a folder", { webkitdirectory: true }, readFolder),
    picker("Choose a zip", { accept: ".zip,application/zip" }, readZip),
  ];
  ask(
    { title: "Submit a version", verb: "Submit", act, then },
    h("div", { class: "pair" }, pickers),
    found,
    field("Entry", name),
  );
}
