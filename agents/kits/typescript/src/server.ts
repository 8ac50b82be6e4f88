// The gRPC services: the agent, health and reflection.

import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

import { Server, loadPackageDefinition } from "@grpc/grpc-js";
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

export function createServer(): Server {
  const files = ["boneyard/agent/v1/agent.proto", healthProto];
  const includeDirs = [fileURLToPath(new URL("../proto", import.meta.url))];
  // These options must agree with those of the `generate` script.
  const contracts = loadSync(files, { includeDirs, longs: Number, defaults: true });
  const { boneyard } = loadPackageDefinition(contracts) as unknown as ProtoGrpcType;
  const handlers: AgentServiceHandlers = {
    Describe: (_call, reply) => reply(null, { name, version, ruleSets, maxBatch }),
    Decide: (call, reply) => reply(null, { decisions: call.request.observations.map(decide) }),
  };

  const server = new Server();
  server.addService(boneyard.agent.v1.AgentService.service, handlers);
  new HealthImplementation({ "": "SERVING", "boneyard.agent.v1.AgentService": "SERVING" }).addToServer(server);
  createReflection(loadSync(files, { includeDirs, keepCase: true })).addToServer(server);
  return server;
}

function decide(wire: Observation__Output): Decision {
  try {
    const move = choose(readObservation(wire));
    const moveIndex = indexOf(move, wire);
    if (moveIndex >= 0) return { moveIndex };
    return failure(`choose returned ${inspect(move)}, which is not one of the legal moves`);
  } catch (error) {
    return failure(inspect(error));
  }
}

function failure(text: string): Decision {
  return { error: Buffer.from(text).toString("utf8", 0, MAX_ERROR_BYTES) };
}
