// Calls to the arena and the solver.

const ARENA = "boneyard.arena.v1.ArenaService";
const SOLVER = "boneyard.solver.v1.SolverService";

/** gRPC's code for a move that came too late. */
export const ABORTED = 10;
/** For a call that the state of things does not allow. */
export const FAILED_PRECONDITION = 9;
/** For a token that is missing or void. */
export const UNAUTHENTICATED = 16;

const SIGN_IN =
  "This needs a valid token. Try again, and when the browser asks, give your token as the password, with any user name.";

export class Refusal extends Error {
  /** @param {{code: number, message: string}} error */
  constructor({ code, message }) {
    super(code === UNAUTHENTICATED ? SIGN_IN : message);
    this.code = code;
  }
}

/** @param {string} path @param {object} request @param {AbortSignal} [signal] */
async function post(path, request, signal) {
  const headers = { "content-type": "application/json" };
  const sent = fetch(`${location.origin}/api/${path}`, {
    method: "POST",
    headers,
    body: JSON.stringify(request),
    signal,
  });
  const response = await sent.catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is “boneyard web” still running?");
  });
  if (response.ok) return response;
  // The browser has asked for a token by now, and was given none that holds.
  if (response.status === 401) throw new Refusal({ code: UNAUTHENTICATED, message: "" });
  const isOurs = response.headers.get("content-type") === "application/json";
  throw isOurs ? new Refusal((await response.json()).error) : new Error(await response.text());
}

/**
 * @template {keyof ArenaAnswers} Method
 * @param {Method} method @param {object} request @returns {Promise<ArenaAnswers[Method]>}
 */
export async function arena(method, request = {}) {
  return (await post(`${ARENA}/${method}`, request)).json();
}

/**
 * @template {keyof SolverAnswers} Method
 * @param {Method} method @param {object} request @param {AbortSignal} [signal] @returns {Promise<SolverAnswers[Method]>}
 */
export async function solver(method, request = {}, signal) {
  return (await post(`${SOLVER}/${method}`, request, signal)).json();
}

/** A tournament now, and each time that it changes. @param {string} id @returns {AsyncGenerator<Tournament>} */
export async function* watch(id) {
  const call = new AbortController();
  const { body } = await post(`${ARENA}/WatchTournament`, { tournament_id: id }, call.signal);
  const reader = /** @type {NonNullable<typeof body>} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      // Only the latest is worth drawing.
      for (const { error, tournament } of lines.slice(-1).map((line) => JSON.parse(line))) {
        if (error) throw new Refusal(error);
        yield tournament;
      }
    }
  } finally {
    call.abort();
  }
}
