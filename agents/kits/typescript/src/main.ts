// The command line: starts the server, and stops it on a signal.

import { parseArgs } from "node:util";

import { ServerCredentials } from "@grpc/grpc-js";

const USAGE = "usage: node dist/main.js [--listen HOST:PORT]";
const STOP_TIME_MS = 2000;

function exit(status: number, message: string): never {
  console.error(message);
  process.exit(status);
}

function readAddress(): { host: string; port: number } {
  try {
    const { listen = "127.0.0.1:0" } = parseArgs({ options: { listen: { type: "string" } } }).values;
    const [, host, port] = /^(.+):(\d+)$/.exec(listen) ?? [];
    if (host === undefined || Number(port) > 65535) throw new Error(`"${listen}" is not HOST:PORT`);
    return { host, port: Number(port) };
  } catch (error) {
    exit(2, `${(error as Error).message}\n${USAGE}`);
  }
}

const { host, port } = readAddress();

// Stack traces name the lines of the .ts files only in modules that load after this.
process.setSourceMapsEnabled(true);
const { createServer } = await import("./server.js");
const server = createServer();

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    server.tryShutdown(() => process.exit(0));
    // A client that keeps a stream open would hold the server for ever.
    setTimeout(() => process.exit(0), STOP_TIME_MS);
  });
}

server.bindAsync(`${host}:${port}`, ServerCredentials.createInsecure(), (error, boundPort) => {
  if (error) exit(1, `cannot listen on ${host}:${port}; port 0 picks a free port. ${error.message}`);
  console.log(`listening on ${host}:${boundPort}`);
});
