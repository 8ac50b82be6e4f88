"""The messages of the contracts in `proto/`.

They are compiled on import, so there is no generated code to fall behind the installed protobuf.
"""

import tempfile
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc  # type: ignore[import-untyped]

SERVICE = "boneyard.agent.v1.AgentService"
ADVICE_SERVICE = "boneyard.advice.v1.AdviceService"


def _compile() -> descriptor_pool.DescriptorPool:
    folder = Path(__file__).parent / "proto"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "contracts")
        options = [f"--proto_path={folder}", f"--descriptor_set_out={output}", "--include_imports"]
        services = ["boneyard/agent/v1/agent.proto", "boneyard/advice/v1/advice.proto"]
        if protoc.main(["protoc", *options, *services]) != 0:
            raise ImportError(f"cannot compile the contracts in {folder}")
        files = descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file
    # Not the default pool, where they would clash with another copy in the same process.
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.AddSerializedFile(file.SerializeToString())
    return pool


POOL = _compile()


def _message(name: str) -> Any:
    return message_factory.GetMessageClass(POOL.FindMessageTypeByName(name))


Observation = _message("boneyard.dominoes.v1.Observation")
DescribeResponse = _message("boneyard.agent.v1.DescribeResponse")
DecideRequest = _message("boneyard.agent.v1.DecideRequest")
DecideResponse = _message("boneyard.agent.v1.DecideResponse")
AdviseRequest = _message("boneyard.advice.v1.AdviseRequest")
AdviseResponse = _message("boneyard.advice.v1.AdviseResponse")
