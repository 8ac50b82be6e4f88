"""Solves a peg solitaire position that is given as a matrix, and asks for a hint."""

import argparse
import sys
from pathlib import Path
from typing import Any

import grpc

# gRPC compiles a contract that it finds on the module path.
sys.path.append(str(Path(__file__).resolve().parent.parent / "proto"))
messages, services = grpc.protos_and_services("boneyard/solver/v1/solver.proto")

# -1 is off the board, 0 an empty hole, and 1 a peg.
CROSS = [
    [-1, -1, 0, 0, 0, -1, -1],
    [-1, -1, 0, 1, 0, -1, -1],
    [0, 0, 1, 1, 1, 0, 0],
    [0, 0, 0, 1, 0, 0, 0],
    [0, 0, 0, 1, 0, 0, 0],
    [-1, -1, 0, 0, 0, -1, -1],
    [-1, -1, 0, 0, 0, -1, -1],
]


def text(jumps: Any) -> str:
    def name(hole: Any) -> str:
        return f"{chr(ord('a') + hole.column)}{hole.row + 1}"

    # `from` is a keyword in Python.
    return " ".join(f"{name(getattr(jump, 'from'))}-{name(jump.to)}" for jump in jumps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver", metavar="HOST:PORT")
    rows = [messages.Row(cells=row) for row in CROSS]
    problem = messages.Problem(rows=rows, finish=messages.Hole(row=3, column=3))
    with grpc.insecure_channel(parser.parse_args().solver) as channel:
        solver = services.SolverServiceStub(channel)
        answer = solver.Solve(messages.SolveRequest(problem=problem), timeout=10)
        # A search that reaches a limit, or proves that there is no solution, is not a gRPC error.
        if answer.status != messages.SEARCH_STATUS_SOLVED:
            sys.exit(f"{messages.SearchStatus.Name(answer.status)} {answer.proof.explanation}")
        print("solution:", text(answer.jumps))
        hint = solver.Hint(messages.HintRequest(problem=problem), timeout=10)
        print("winning first jumps:", text(hint.winning))
        print("losing first jumps:", text(hint.losing))


if __name__ == "__main__":
    try:
        main()
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
