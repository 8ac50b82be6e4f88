// Turns the contracts' descriptors into the types of their JSON form, against which the pages are checked.

import { json } from "node:stream/consumers";

const SERVED = ["advice", "arena", "dominoes", "league", "solver", "user"];
// Any message field can be left out, but a contract says so where one is.
const MAY_BE_ABSENT = /\b(absent|present|unset)\b/i;

const namespace = (name) => name[0].toUpperCase() + name.slice(1);

/** Such as `Arena.Match`. Durations and timestamps are text. */
function reference(fullName) {
  const [, owner, part, , name] = fullName.split(".");
  return owner === "google" ? "string" : `${namespace(part)}.${name}`;
}

function type({ type, typeName }) {
  if (typeName) return reference(typeName);
  return type === "TYPE_BOOL" ? "boolean" : /32|DOUBLE|FLOAT/.test(type) ? "number" : "string";
}

function field(field, comment) {
  if (field.label === "LABEL_REPEATED") return `${field.name}: ${type(field)}[]`;
  const isOptional = "oneofIndex" in field || (field.type === "TYPE_MESSAGE" && MAY_BE_ABSENT.test(comment));
  return `${field.name}${isOptional ? "?" : ""}: ${type(field)}`;
}

function declarations({ enumType = [], messageType = [], service = [], sourceCodeInfo }) {
  const comments = new Map(sourceCodeInfo.location.map((at) => [String(at.path), at.leadingComments]));
  const call = ({ name, inputType, outputType }) =>
    `${name}: { request: ${reference(inputType)}; answer: ${reference(outputType)} }`;
  return [
    ...enumType.map(({ name, value }) => `type ${name} = ${value.map(({ name }) => `"${name}"`).join(" | ")}`),
    ...messageType.map(({ name, field: fields = [] }, index) => {
      const lines = fields.map((each, place) => field(each, comments.get(`4,${index},2,${place}`)));
      return `interface ${name} { ${lines.join("; ")} }`;
    }),
    ...service.map(({ method }) => `interface Calls { ${method.map(call).join("; ")} }`),
  ];
}

for (const file of (await json(process.stdin)).file) {
  const part = file.package.split(".")[1];
  if (SERVED.includes(part)) console.log(`declare namespace ${namespace(part)} {\n${declarations(file).join("\n")}\n}`);
}
console.log("/** A message in which any field may be left out. */");
console.log("type Sent<T> = T extends object ? { [Field in keyof T]?: Sent<T[Field]> } : T");
