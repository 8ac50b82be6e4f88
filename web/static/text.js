// Numbers and times as text.

/** @param {number | string} count */
export const grouped = (count) => Number(count).toLocaleString("en");

/** @param {number | string} count @param {string} one @param {string} many */
export const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${Number(count) === 1 ? one : many}`;

/** @param {string} timestamp */
export const moment = (timestamp) =>
  new Date(timestamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {string} duration such as "0.25s" */
export function time(duration) {
  const seconds = parseFloat(duration);
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}
