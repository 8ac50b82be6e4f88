"""The gRPC server.

Its threads only queue the calls. The agent runs on the main thread, where its module was loaded, so it
needs no locks, thread-local settings such as PyTorch's hold, and a signal interrupts it even in a hang.
"""

import argparse
import contextlib
import importlib
import io
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from queue import Empty, SimpleQueue
from types import ModuleType
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2

from . import contracts
from .answers import Answer, Answerer
from .observation import Observation

# More than the 256 calls that an arena may have waiting, so that Describe and health checks find a thread.
THREADS = 300

# Gives the part of the response for each observation. It is lazy, so a call can be dropped half-way.
Respond = Callable[[Iterable[Observation]], Iterator[bytes]]


class Call:
    """A Decide or Advise call, on its way from a server's thread to the main thread and back."""

    def __init__(self, request: Any, respond: Respond) -> None:
        self.request = request
        self.respond = respond
        self.response = b""
        self.over = threading.Event()


def main(agent_module: str) -> None:
    parser = argparse.ArgumentParser(description="Serves a domino agent over gRPC, without TLS or tokens.")
    parser.add_argument(
        "--listen",
        type=_address,
        default="127.0.0.1:0",
        metavar="HOST:PORT",
        help="port 0 picks a free one (default: %(default)s)",
    )
    address = parser.parse_args().listen
    # The arena reads through a pipe, where Python would hold prints back.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    # SIGINT too, since a shell starts background jobs with it ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        _serve(importlib.import_module(agent_module), address)


def _address(text: str) -> str:
    found = re.fullmatch(r".+:([0-9]{1,5})", text)
    if not found or int(found[1]) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a HOST:PORT such as 127.0.0.1:5001")
    return text


def _serve(agent: ModuleType, address: str) -> None:
    answerer = Answerer(agent)
    calls: SimpleQueue[Call] = SimpleQueue()
    # With SO_REUSEPORT, a second agent on a taken port would silently get some of the first one's calls.
    server = grpc.server(ThreadPoolExecutor(THREADS), options=[("grpc.so_reuseport", 0)])
    _add_agent(server, agent, answerer, calls)
    services = [contracts.SERVICE]
    if hasattr(agent, "advise"):
        _add_advice(server, answerer, calls)
        services.append(contracts.ADVICE_SERVICE)
    _add_health_and_reflection(server, services)
    try:
        port = server.add_insecure_port(address)
    except RuntimeError:
        sys.exit(f"error: cannot listen on {address}: the port is taken, or the host is not this machine")

    try:
        server.start()
        print(f"listening on {address.rpartition(':')[0]}:{port}", flush=True)
        while True:
            # The time-out lets Python handle a signal that another thread received.
            with contextlib.suppress(Empty):
                _answer(calls.get(timeout=0.2))
    finally:
        server.stop(grace=None).wait()


def _answer(call: Call) -> None:
    # Once the caller has gone, more work would only delay its next call.
    if call.over.is_set():
        return
    parts = []
    for part in call.respond(map(Observation, call.request.observations)):
        if call.over.is_set():
            return
        parts.append(part)
    # Protobuf reads messages that are laid end to end as one, with their lists joined.
    call.response = b"".join(parts)
    call.over.set()


@lru_cache
def _encode(answer: Answer) -> bytes:
    decision = {"error": answer} if isinstance(answer, str) else {"move_index": answer}
    return bytes(contracts.DecideResponse(decisions=[decision]).SerializeToString())


def _encode_advice(answer: list[float] | str) -> bytes:
    advice = {"error": answer} if isinstance(answer, str) else {"win_chances": answer}
    return bytes(contracts.AdviseResponse(advice=[advice]).SerializeToString())


def _queued(calls: SimpleQueue[Call], read: Callable[[bytes], Any], respond: Respond) -> Any:
    """A method's handler that leaves the work to the main thread."""

    def handle(request: Any, context: grpc.ServicerContext) -> bytes:
        call = Call(request, respond)
        # Frees this thread when the call ends early, by a time-out or the server's stop.
        if context.add_callback(call.over.set):
            calls.put(call)
            call.over.wait()
        return call.response

    return grpc.unary_unary_rpc_method_handler(handle, read)


def _add_agent(server: grpc.Server, agent: ModuleType, answerer: Answerer, calls: SimpleQueue[Call]) -> None:
    if isinstance(agent.RULE_SETS, str):
        sys.exit(f"error: RULE_SETS must be a list, such as [{agent.RULE_SETS!r}]")
    description: bytes = contracts.DescribeResponse(
        name=agent.NAME, version=str(agent.VERSION), rule_sets=agent.RULE_SETS, max_batch=agent.MAX_BATCH
    ).SerializeToString()

    def describe(request: bytes, context: grpc.ServicerContext) -> bytes:
        return description

    def decide(batch: Iterable[Observation]) -> Iterator[bytes]:
        return map(_encode, answerer.answers(batch))

    methods: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "Describe": grpc.unary_unary_rpc_method_handler(describe),
        "Decide": _queued(calls, contracts.read_decide_request, decide),
    }
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(contracts.SERVICE, methods)])


def _add_advice(server: grpc.Server, answerer: Answerer, calls: SimpleQueue[Call]) -> None:
    def advise(batch: Iterable[Observation]) -> Iterator[bytes]:
        return map(_encode_advice, map(answerer.advice, batch))

    methods = {"Advise": _queued(calls, contracts.AdviseRequest.FromString, advise)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(contracts.ADVICE_SERVICE, methods)])


def _add_health_and_reflection(server: grpc.Server, services: list[str]) -> None:
    checks = health.HealthServicer()
    for service in services:
        checks.set(service, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for module in (health_pb2, reflection_pb2):
        contracts.POOL.AddSerializedFile(module.DESCRIPTOR.serialized_pb)
    services = [*services, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(services, server, contracts.POOL)
