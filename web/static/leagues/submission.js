// A folder or a zip archive as the files of a submission. What is too large is refused before any of it is read.

import { counted, grouped } from "../text.js";
import { isClutter, MANIFEST, sift } from "./ignoring.js";
import { bytes } from "./words.js";
import { listZip } from "./zip.js";

/** @typedef {import("./ignoring.js").Source} Source */
/** @typedef {{name: string, files: League.File[], size: number, leftOut: string[]}} Submission */

const [MOST_FILES, MOST_BYTES] = [1000, 16 << 20];
const [FILE_TYPE, PLAIN_FILE, OWNER_MAY_RUN] = [0o170000, 0o100000, 0o100];

/** @param {File[]} chosen all the files under one folder */
export async function readFolder(chosen) {
  if (chosen.length === 0) throw new Error("That folder is empty.");
  const [name] = chosen[0].webkitRelativePath.split("/");
  /** @param {File} file */
  const source = (file) => ({
    path: file.webkitRelativePath.slice(name.length + 1),
    size: file.size,
    read: async () => file,
  });
  return submission(name, chosen.map(source));
}

/** An archive of one folder gives that folder's files. @param {File[]} chosen */
export async function readZip([zip]) {
  const sources = await listZip(zip);
  const paths = sources.map(({ path }) => path).filter((path) => !isClutter(path));
  const [first = ""] = paths[0]?.match(/^(?!\.\.\/)[^/]+\//) ?? [];
  const top = paths.every((path) => path.startsWith(first)) ? first : "";
  const within = (/** @type {string} */ path) => (path.startsWith(top) ? path.slice(top.length) : path);
  return submission(
    zip.name,
    sources.map((source) => ({ ...source, path: within(source.path) })),
  );
}

/** @param {string} name @param {Source[]} sources @returns {Promise<Submission>} */
async function submission(name, sources) {
  const { kept, leftOut } = await sift(sources);
  const manifest = kept.find(({ path }) => path === MANIFEST);
  if (!manifest) {
    const near = kept.find(({ path }) => path.toLowerCase().includes(MANIFEST));
    const advice = near
      ? `It has only “${near.path}”.`
      : `Write one, with a line such as agent = "stdio:python3 bot.py"`;
    throw new Error(`There is no ${MANIFEST} at the top of “${name}”. ${advice}`);
  }
  requireAtMost(
    MOST_FILES,
    kept,
    (files) => files.length,
    (count) => counted(count, "file"),
  );
  requireAtMost(MOST_BYTES, kept, sizeOf, bytes);
  const link = kept.find(({ mode = 0 }) => ![0, PLAIN_FILE].includes(mode & FILE_TYPE));
  if (link)
    throw new Error(
      `“${link.path}” is a link, and a submission holds only files. Copy it in, or list it in .gitignore.`,
    );

  const commands = (await (await manifest.read()).text()).matchAll(/(?:stdio:|cmd:|["'&;|\n])\s*\.\/([^\s"';&|]+)/g);
  const started = Array.from(commands, ([, path]) => path);
  /** @param {Source} source */
  async function file({ path, mode, read }) {
    const content = await read();
    // A browser does not tell the mode of a folder's files.
    const is_executable =
      mode === undefined ? started.includes(path) || (await isProgram(content)) : (mode & OWNER_MAY_RUN) > 0;
    return { path, content: await base64(content), is_executable };
  }
  return { name, files: await Promise.all(kept.map(file)), size: sizeOf(kept), leftOut };
}

/** @param {Source[]} files */
const sizeOf = (files) => files.reduce((sum, { size }) => sum + size, 0);

/**
 * A refusal names the part of the folder that has the most.
 * @param {number} most @param {Source[]} files @param {(files: Source[]) => number} measure @param {(amount: number) => string} told
 */
function requireAtMost(most, files, measure, told) {
  if (measure(files) <= most) return;
  const parts = [...Map.groupBy(files, ({ path }) => path.split("/")[0])];
  const [[name, largest]] = parts.sort(([, a], [, b]) => measure(b) - measure(a));
  const whole = told(measure(files)) === told(most) ? `${grouped(measure(files))} bytes` : told(measure(files));
  throw new Error(
    `This has ${whole}, and the limit is ${told(most)}. “${name}” alone has ${told(measure(largest))}. ` +
      "List what the bot does not need in .gitignore.",
  );
}

/** Whether it is a script, or an ELF file that has been linked. @param {Blob} content */
async function isProgram(content) {
  const start = String.fromCharCode(...new Uint8Array(await content.slice(0, 17).arrayBuffer()));
  return /^#! *\//.test(start) || (start.startsWith("\x7fELF") && start[16] !== "\x01");
}

/** @param {Blob} content */
async function base64(content) {
  const [all, step] = [new Uint8Array(await content.arrayBuffer()), 3 << 12];
  const parts = [];
  for (let at = 0; at < all.length; at += step) parts.push(btoa(String.fromCharCode(...all.subarray(at, at + step))));
  return parts.join("");
}
