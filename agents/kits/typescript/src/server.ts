// The gRPC services: the agent, health and reflection.

import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

import { Server, loadPackageDefinition, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { HealthImplementation, protoPath as healthProto } from "grpc-health-check";

import { choose, maxBatch, name, ruleSets, version } from "./agent.js";
import type { ProtoGrpcType } from "./generated/agent.js";
import type { AgentServiceHandlers } from "./generated/boneyard/agent/v1/AgentService.js";
import type { Decision } from "./generated/boneyard/agent/v1/Decision.js";
import type { Observation__Output } from "./generated/boneyard/dominoes/v1/Observation.js";
import { createReflection } from "./reflection.js";
import { indexOf, readObservation } from "./wire.js";

/** Keeps a full batch of errors within gRPC's 4 MiB. */
const MAX_ERROR_BYTES = 900;
const MAX_PRINTED = 10;

const printed = new Set<string>();

export function createServer(): Server {
  const files = ["boneyard/agent/v1/agent.proto", healthProto];
  const includeDirs = [fileURLToPath(new URL("../proto", import.meta.url))];
  // These options must agree with those of the `generate` script.
  const contracts = loadSync(files, { includeDirs, longs: Number, defaults: true });
  const { boneyard } = loadPackageDefinition(contracts) as unknown as ProtoGrpcType;
  const handlers: AgentServiceHandlers = {
    Describe: (_call, reply) => reply(null, { name, version, ruleSets, maxBatch }),
    Decide: (call, reply) => {
      const deadline = Number(call.getDeadline());
      const decisions: Decision[] = [];
      for (const wire of call.request.observations) {
        // Nobody waits for the rest, and the next call would wait behind it.
        if (Date.now() > deadline) {
          return reply({ code: status.DEADLINE_EXCEEDED, details: "the time limit has passed" });
        }
        decisions.push(decide(wire));
      }
      reply(null, { decisions });
    },
  };

  const server = new Server();
  server.addService(boneyard.agent.v1.AgentService.service, handlers);
  const health = new HealthImplementation({ "": "SERVING", "boneyard.agent.v1.AgentService": "SERVING" });
  health.addToServer(server);
  createReflection(loadSync(files, { includeDirs, keepCase: true })).addToServer(server);
  return server;
}

function decide(wire: Observation__Output): Decision {
  try {
    const move = choose(readObservation(wire));
    const moveIndex = indexOf(move, wire);
    if (moveIndex >= 0) return { moveIndex };
    return failure(`choose returned ${inspect(move)}, which is not one of the legal moves`, wire);
  } catch (error) {
    return failure(inspect(error), wire);
  }
}

/** Also prints the text, if it is the first from its place in the code. */
function failure(text: string, wire: Observation__Output): Decision {
  const place = /^ +at .*/m.exec(text)?.[0] ?? text;
  if (!printed.has(place) && printed.size < MAX_PRINTED) {
    printed.add(place);
    const request = JSON.stringify({ observations: [wire] });
    const muted = printed.size === MAX_PRINTED ? "Further errors" : "Repeats of this error";
    console.error(`${text}\nCaused by ${request}\n${muted} are not printed.`);
  }
  return { error: shorten(text) };
}

/** Keeps the start and the end, since the cause may be at either. */
function shorten(text: string): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= MAX_ERROR_BYTES) return bytes.toString();
  const half = MAX_ERROR_BYTES / 2 - 3;
  const parts = [bytes.subarray(0, half), bytes.subarray(-half)];
  // The bytes of a character that was cut decode as U+FFFD, which is longer than they were.
  return parts.map((part) => part.toString().replaceAll("\uFFFD", "")).join(" ... ");
}
