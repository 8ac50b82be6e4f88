// What is no part of a submission. These are the rules of `boneyard league submit`, so that both make the same version.

/** @typedef {{path: string, size: number, mode?: number, read: () => Promise<Blob>}} Source */
/** @typedef {{test: RegExp, keeps: boolean, isForFolders: boolean}} Pattern */

export const MANIFEST = "boneyard.toml";
const LIST = ".gitignore";
const LIST_BYTES = 256 << 10;
/** Version control's, and what systems scatter over any folder. */
const CLUTTER = /(?:^|\/)(\.git|\.hg|\.svn|\.jj|\.bzr|__MACOSX|\.DS_Store|__pycache__)(?:\/|$)/i;
const GLOB_PART = /(?<=^|\/)\*\*(?:\/|$)|\*+|\[[!^]?\]?[^\]]*\]|\{[^{}]*\}|\\.|./gsu;

/** @param {string} path */
export const isClutter = (path) => CLUTTER.test(path);

/** A glob as a regular expression. @param {string} glob @returns {string} */
function translate(glob) {
  return glob.replace(GLOB_PART, (part, at) => {
    if (part === "**/") return "(?:.*/)?";
    if (part === "**" && at + 2 === glob.length && (at === 0 || glob[at - 1] === "/")) return ".+";
    if (part[0] === "*") return "[^/]*";
    if (part === "?") return "[^/]";
    if (/^\{./.test(part)) return `(?:${part.slice(1, -1).split(",").map(translate).join("|")})`;
    if (/^\[./.test(part)) return part.replace(/\\|\](?!$)/g, "\\$&").replace(/^\[!/, "[^");
    return part.replace(/^\\(?=.)/, "").replace(/[$()*+.?[\\\]^{|}]/, "\\$&");
  });
}

/** As in git, a line that is no pattern names nothing. @param {string} line @returns {Pattern[]} */
function pattern(line) {
  const [, keeps, root, glob, slash] = line.match(/^(!?)(\/?)(.*?)(\/?)(?<!\\) *$/s) ?? [];
  if (!glob || line.startsWith("#")) return [];
  try {
    const test = new RegExp(`${root || glob.includes("/") ? "^" : "(?:^|/)"}${translate(glob)}$`, "su");
    return [{ test, keeps: keeps !== "", isForFolders: slash !== "" }];
  } catch {
    return [];
  }
}

/** @param {Source} list */
async function patterns(list) {
  if (list.size > LIST_BYTES) throw new Error(`“${list.path}” is larger than the limit of ${LIST_BYTES >> 10} KiB.`);
  const bytes = new Uint8Array(await (await list.read()).arrayBuffer());
  // PowerShell writes UTF-16, which begins with its mark.
  const encoding = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[bytes[0] * 256 + bytes[1]];
  const lines = new TextDecoder(encoding).decode(bytes).split(/[\r\n]/);
  if (lines.some((line) => line.includes("\ufffd") && !line.startsWith("#"))) {
    throw new Error(`“${list.path}” is not UTF-8. Save it as UTF-8.`);
  }
  return lines.flatMap(pattern);
}

/**
 * Sorts a folder's files into those that are submitted, and the outermost paths that are not. It reads only the lists.
 * @param {Source[]} sources
 */
export async function sift(sources) {
  const [kept, leftOut] = [/** @type {Source[]} */ ([]), /** @type {string[]} */ ([])];

  /** @param {string} folder empty, or ending in a slash @param {Source[]} within @param {[string, Pattern][]} rules */
  async function visit(folder, within, rules) {
    const list = within.find(({ path }) => path === folder + LIST);
    if (list)
      rules = [...rules, ...(await patterns(list)).map((each) => /** @type {[string, Pattern]} */ ([folder, each]))];
    const child = (/** @type {Source} */ { path }) => path.slice(0, path.indexOf("/", folder.length) + 1 || undefined);
    for (const [name, files] of Map.groupBy(within, child)) {
      const [isFolder, path] = [name.endsWith("/"), name.replace(/\/$/, "")];
      const last = rules.findLast(
        ([base, { test, isForFolders }]) => (isFolder || !isForFolders) && test.test(path.slice(base.length)),
      );
      const isEnvironment = isFolder && files.some((file) => file.path === `${name}pyvenv.cfg`);
      if (isClutter(path) || isEnvironment || (last && !last[1].keeps)) leftOut.push(name);
      else if (isFolder) await visit(name, files, rules);
      else kept.push(...files);
    }
  }

  await visit("", sources, []);
  if (leftOut.includes(MANIFEST)) throw new Error(`${LIST} leaves out ${MANIFEST}. End it with the line !${MANIFEST}`);
  return { kept, leftOut: leftOut.sort() };
}
