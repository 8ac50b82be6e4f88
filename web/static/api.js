// Calls to the arena, the solver and the adviser, typed by their contracts.

/** gRPC's code for what does not exist. */
export const NOT_FOUND = 5;
/** For a call that is not for the caller's role. */
export const PERMISSION_DENIED = 7;
/** For a call that the state of things does not allow. */
export const FAILED_PRECONDITION = 9;
/** For a move that came too late. */
export const ABORTED = 10;
/** For a call that an older server lacks. */
export const UNIMPLEMENTED = 12;
/** For a token that is missing or void. */
export const UNAUTHENTICATED = 16;

/** A user's token is kept under this key. Unlike a cookie, it is then sent to no other port, and with no other site's request. */
export const TOKEN = "token";

export class Refusal extends Error {
  /** @param {{code: number, message: string}} error */
  constructor({ code, message }) {
    super(code === UNAUTHENTICATED ? "This needs a valid token. Sign in, and try again." : message);
    this.code = code;
  }
}

/** @param {unknown} error @param {number} code */
export const isRefusal = (error, code) => error instanceof Refusal && error.code === code;

/** @param {string} path @param {unknown} request @param {AbortSignal} [signal] */
async function post(path, request, signal) {
  const token = localStorage.getItem(TOKEN);
  const sent = fetch(`${location.origin}/api/boneyard.${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify(request),
    signal,
  });
  const response = await sent.catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is “boneyard web” still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Refusal({ code: UNAUTHENTICATED, message: "" });
  const isOurs = response.headers.get("content-type") === "application/json";
  throw isOurs ? new Refusal((await response.json()).error) : new Error(await response.text());
}

/**
 * @template {Record<keyof Calls, {request: object, answer: object}>} Calls
 * @typedef {<Method extends keyof Calls & string>(
 *   method: Method, request?: Sent<Calls[Method]["request"]>, signal?: AbortSignal
 * ) => Promise<Calls[Method]["answer"]>} Service
 */

/** @param {string} name @returns {(method: string, request?: unknown, signal?: AbortSignal) => Promise<any>} */
function service(name) {
  return async (method, request, signal) => (await post(`${name}/${method}`, request ?? {}, signal)).json();
}

/** @type {Service<Arena.Calls>} */
export const arena = service("arena.v1.ArenaService");
/** @type {Service<League.Calls>} */
export const leagues = service("league.v1.LeagueService");
/** @type {Service<User.Calls>} */
export const users = service("user.v1.UserService");
/** @type {Service<Solver.Calls>} */
export const solver = service("solver.v1.SolverService");
/** @type {Service<Advice.Calls>} */
export const adviser = service("advice.v1.AdviceService");

/** A tournament now, and each time that it changes. @param {string} id @returns {AsyncGenerator<Arena.Tournament>} */
export async function* watch(id) {
  const call = new AbortController();
  const { body } = await post("arena.v1.ArenaService/WatchTournament", { tournament_id: id }, call.signal);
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
