#!/usr/bin/env bash
# Calls an arena, a solver and an agent. They offer reflection, so grpcurl needs no .proto files.
set -euo pipefail
if [ $# -ne 3 ]; then
  echo "usage: $0 ARENA SOLVER AGENT, each as HOST:PORT" >&2
  exit 2
fi
arena=$1 solver=$2 agent=$3

call() {
  printf '\n==> %s\n' "$2" >&2
  grpcurl -plaintext -d "$3" "$1" "$2"
}

for server in "$arena" "$solver" "$agent"; do
  grpcurl -plaintext "$server" list
  grpcurl -plaintext "$server" grpc.health.v1.Health/Check
done

created=$(call "$arena" boneyard.arena.v1.ArenaService/CreateTournament \
  '{"entries": [{"agent": "h1"}, {"agent": "h2"}], "matches_per_pairing": 100, "seed": "1"}')
id=$(sed -n 's/^ *"id": "\([0-9]*\)".*/\1/p' <<<"$created")
call "$arena" boneyard.arena.v1.ArenaService/WatchTournament "{\"tournament_id\": $id}"
call "$arena" boneyard.arena.v1.ArenaService/ListMatches "{\"tournament_id\": $id, \"page_size\": 1}"

call "$solver" boneyard.solver.v1.SolverService/Solve '{"problem": {"rows": [{"cells": [1, 1, 0, 1]}]}}'
call "$solver" boneyard.solver.v1.SolverService/Hint '{"problem": {"board": "english"}, "first": true}'

call "$agent" boneyard.agent.v1.AgentService/Describe '{}'
call "$agent" boneyard.agent.v1.AgentService/Decide '{"observations": [{
  "rules": {"name": "burrinho", "highest_number": 6, "seats": 2, "hand_size": 3, "target": 11,
            "drawing": "DRAWING_UNTIL_PLAYABLE"},
  "seat": 1, "hand": [61, 31, 20], "ends": [6, 3],
  "move_tiles": [61, 31], "move_ends": [0, 1], "table_tiles": [63], "table_ends": [0],
  "history_actions": ["ACTION_PLAY"], "history_seats": [0],
  "hand_sizes": [2, 3], "stock_size": 22, "scores": [0, 0], "move_time_ms": 5000, "random": 1}]}'
