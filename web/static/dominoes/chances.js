// The adviser's chances of winning.

/** @param {number} chance */
export const percent = (chance) => `${(100 * chance).toFixed(1)}%`;

/** The index of the first best move. @param {number[]} chances */
export const best = (chances) => chances.indexOf(Math.max(...chances));
