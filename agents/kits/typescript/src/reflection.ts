// Reflection that grpcurl accepts. proto-loader's descriptors list no imports and misname the
// entries of maps, and grpcurl refuses both.

import type { PackageDefinition } from "@grpc/proto-loader";
import { ReflectionService } from "@grpc/reflection";
import descriptor, { type IFileDescriptorProto } from "protobufjs/ext/descriptor/index.js";

/** proto-loader makes one file of each package, and names it so. */
const IMPORTS: Record<string, string[]> = { "boneyard_agent_v1.proto": ["boneyard_dominoes_v1.proto"] };

export function createReflection(contracts: PackageDefinition): ReflectionService {
  for (const definition of Object.values(contracts)) {
    if (Array.isArray(definition.fileDescriptorProtos)) {
      definition.fileDescriptorProtos = definition.fileDescriptorProtos.map(mend);
    }
  }
  return new ReflectionService(contracts);
}

function mend(bytes: Buffer): Buffer {
  const file = descriptor.FileDescriptorProto.decode(bytes) as IFileDescriptorProto;
  file.dependency = IMPORTS[file.name ?? ""] ?? [];
  for (const { field: fields = [], nestedType = [] } of file.messageType ?? []) {
    for (const entry of nestedType.filter((type) => type.options?.mapEntry)) {
      const field = fields.find(({ typeName }) => typeName === entry.name);
      if (field && !entry.name?.endsWith("Entry")) field.typeName = entry.name = `${entry.name}Entry`;
    }
  }
  return Buffer.from(descriptor.FileDescriptorProto.encode(file).finish());
}
