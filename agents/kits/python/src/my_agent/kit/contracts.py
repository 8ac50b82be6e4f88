"""The messages of the contracts in `proto/`.

They are compiled on import, so there is no generated code to fall behind the installed protobuf.
"""

import tempfile
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc  # type: ignore[import-untyped]

SERVICE = "boneyard.agent.v1.AgentService"
ADVICE_SERVICE = "boneyard.advice.v1.AdviceService"

# An observation's lists whose numbers are all below 128. On the wire, such a list is one byte for each.
_SMALL_LISTS = {
    *("hand", "ends", "move_tiles", "move_ends", "drawn", "hand_sizes"),
    *("table_tiles", "table_ends", "history_actions", "history_seats"),
}


def _compile() -> list[descriptor_pb2.FileDescriptorProto]:
    folder = Path(__file__).parent / "proto"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "contracts")
        options = [f"--proto_path={folder}", f"--descriptor_set_out={output}", "--include_imports"]
        services = ["boneyard/agent/v1/agent.proto", "boneyard/advice/v1/advice.proto"]
        if protoc.main(["protoc", *options, *services]) != 0:
            raise ImportError(f"cannot compile the contracts in {folder}")
        return list(descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file)


def _with_lists_as_bytes(file: descriptor_pb2.FileDescriptorProto) -> descriptor_pb2.FileDescriptorProto:
    file = deepcopy(file)
    for message in file.message_type:
        for field in message.field:
            if message.name == "Observation" and field.name in _SMALL_LISTS:
                field.label, field.type = field.LABEL_OPTIONAL, field.TYPE_BYTES
                field.ClearField("type_name")
    return file


def _pool(files: Iterable[descriptor_pb2.FileDescriptorProto]) -> descriptor_pool.DescriptorPool:
    """Not the default pool, where they would clash with another copy in the same process."""
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.AddSerializedFile(file.SerializeToString())
    return pool


_FILES = _compile()
POOL = _pool(_FILES)


def _message(name: str, pool: descriptor_pool.DescriptorPool = POOL) -> Any:
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


Observation = _message("boneyard.dominoes.v1.Observation")
DescribeResponse = _message("boneyard.agent.v1.DescribeResponse")
DecideRequest = _message("boneyard.agent.v1.DecideRequest")
DecideResponse = _message("boneyard.agent.v1.DecideResponse")
AdviseRequest = _message("boneyard.advice.v1.AdviseRequest")
AdviseResponse = _message("boneyard.advice.v1.AdviseResponse")
_QuickRequest = _message("boneyard.agent.v1.DecideRequest", _pool(map(_with_lists_as_bytes, _FILES)))


def read_decide_request(data: bytes) -> Any:
    """Gives the small lists as `bytes`, which Python reads several times faster than protobuf's lists."""
    request = _QuickRequest.FromString(data)
    request.DiscardUnknownFields()
    # Protobuf also allows a list to be sent in pieces, which that would lose.
    return request if request.ByteSize() == len(data) else DecideRequest.FromString(data)
