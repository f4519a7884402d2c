// Judges each strict schema among the requests on stdin with OpenAI's package, and prints their number.
const { deepStrictEqual, ok, throws } = require("node:assert");
const { readFileSync } = require("node:fs");
const { toStrictJsonSchema } = require("openai/lib/transform");

/**
 * The rules that the package is known to miss.
 * @param {Record<string, any>} schema
 */
function beyondThePackage(schema) {
  ok(schema.type || schema.anyOf || schema.$ref, "no type");
  ok(!schema.$ref || Object.keys(schema).length === 1, "$ref has siblings");
  ok(schema.type !== "object" || schema.properties, "no properties");
  ok(schema.format !== "uri", "uri format");
  const inside = [schema.properties, schema.$defs, schema.anyOf].flatMap((all) => Object.values(all ?? {}));
  inside.concat(schema.items ?? []).forEach(beyondThePackage);
}

/**
 * The package repairs some faults, so a good schema is one that it leaves alone.
 * @param {Record<string, any>} schema
 */
function judge(schema) {
  deepStrictEqual(toStrictJsonSchema(structuredClone(schema)), schema);
  beyondThePackage(schema);
}

/** @param {object} a */
const holding = (a) => ({ type: "object", properties: { a }, required: ["a"], additionalProperties: false });
judge(holding({ type: "string" }));
throws(() => judge({ ...holding({ type: "string" }), required: [] }));
throws(() => judge(holding({ oneOf: [{ type: "string" }, { type: "number" }] })));
throws(() => judge(holding({ type: "string", format: "uri" })));

const strict = JSON.parse(readFileSync(0, "utf8"))
  .filter((request) => request.format.startsWith("openai"))
  .flatMap((request) => request.tools.map((tool) => tool.function ?? tool))
  .filter((tool) => tool.strict);
for (const tool of strict) {
  try {
    judge(tool.parameters);
  } catch (error) {
    console.log(`${tool.name}: ${error.message}`);
    process.exitCode = 1;
  }
}
console.log(strict.length);
