// The files of a zip archive. Only its index is read at first, so that what is left out costs nothing, however large.
// The offsets are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.

const [STORED, DEFLATED] = [0, 8];
const [INDEX_ENTRY, END, END_64_LOCATOR] = [0x02014b50, 0x06054b50, 0x07064b50];
/** A size or an offset that is in the entry's Zip64 field instead. */
const ELSEWHERE = 0xffffffff;
const INDEX_BYTES = 32 << 20;
/** The upper half of the code page that names are in, unless they are UTF-8. */
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";
const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** Little-endian numbers in a part of a file. @param {Blob} part */
async function numbers(part) {
  const view = new DataView(await part.arrayBuffer());
  return {
    bytes: new Uint8Array(view.buffer),
    u16: (/** @type {number} */ at) => view.getUint16(at, true),
    u32: (/** @type {number} */ at) => view.getUint32(at, true),
    u64: (/** @type {number} */ at) => Number(view.getBigUint64(at, true)),
  };
}

/** @param {Blob} zip */
async function indexOf(zip) {
  // A comment of up to 64 KiB may follow the end record.
  const tail = await numbers(zip.slice(-66_000));
  let end = tail.bytes.length - 22;
  while (tail.u32(end) !== END) end -= 1;
  let [size, start] = [tail.u32(end + 12), tail.u32(end + 16)];
  if (end >= 20 && tail.u32(end - 20) === END_64_LOCATOR) {
    const end64 = await numbers(zip.slice(tail.u64(end - 12)).slice(0, 56));
    [size, start] = [end64.u64(40), end64.u64(48)];
  }
  if (size > INDEX_BYTES) throw new Error("This archive has too many files. Zip only what the bot needs.");
  if (start + size > zip.size) throw new RangeError();
  return numbers(zip.slice(start, start + size));
}

/** @param {Uint8Array} bytes */
function nameOf(bytes) {
  try {
    return UTF8.decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => CP437[byte - 128] ?? String.fromCharCode(byte)).join("");
  }
}

/** As a gzip stream, so that the browser verifies it. @param {Blob} packed @param {number} crc @param {number} size */
function inflate(packed, crc, size) {
  const gzip = new Blob([Uint8Array.of(0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0), packed, Uint32Array.of(crc, size)]);
  let room = size;
  const bounded = new TransformStream({
    transform(part, next) {
      room -= part.length;
      if (room < 0) throw new RangeError();
      next.enqueue(part);
    },
  });
  return new Response(gzip.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded)).blob();
}

/** @param {Blob} zip @param {Awaited<ReturnType<typeof numbers>>} index @param {number} at */
function entry(zip, { bytes, u16, u32, u64 }, at) {
  if (u32(at) !== INDEX_ENTRY) throw new RangeError();
  const [isEncrypted, method, extras] = [u16(at + 8) & 1, u16(at + 10), at + 46 + u16(at + 28)];
  const path = nameOf(bytes.subarray(at + 46, extras)).replaceAll("\\", "/");
  let field = extras;
  while (field < extras + u16(at + 30) && u16(field) !== 1) field += 4 + u16(field + 2);
  let wide = field - 4;
  const [size, packedSize, start] = [24, 20, 42].map((place) =>
    u32(at + place) === ELSEWHERE ? u64((wide += 8)) : u32(at + place),
  );

  async function unpack() {
    const header = await numbers(zip.slice(start, start + 30));
    const packed = zip.slice(start + 30 + header.u16(26) + header.u16(28)).slice(0, packedSize);
    if (method === DEFLATED) return inflate(packed, u32(at + 16), size);
    if (packed.size !== size) throw new RangeError();
    return packed;
  }

  async function read() {
    if (isEncrypted) throw new Error("This archive has a password. Zip the folder without one.");
    if (method !== STORED && method !== DEFLATED) {
      throw new Error(`“${path}” is compressed in an unusual way. Zip the folder with Deflate.`);
    }
    return unpack().catch(() => Promise.reject(new Error(`“${path}” is damaged. Zip the folder again.`)));
  }
  return { source: { path, size, mode: u16(at + 40), read }, next: extras + u16(at + 30) + u16(at + 32) };
}

/** @param {File} zip @returns {Promise<import("./ignoring.js").Source[]>} */
export async function listZip(zip) {
  const sources = [];
  try {
    const index = await indexOf(zip);
    for (let at = 0; at < index.bytes.length; ) {
      const { source, next } = entry(zip, index, at);
      if (!source.path.endsWith("/")) sources.push(source);
      at = next;
    }
  } catch (error) {
    throw error instanceof RangeError ? new Error(`“${zip.name}” is not a zip archive that can be read.`) : error;
  }
  return sources;
}
