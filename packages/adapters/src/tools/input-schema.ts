// Turns a tool's input shape into JSON Schema that every vendor accepts.

import * as z from 'zod/mini';

/** The JSON Schema of a tool's input, with only the keywords that Gemini, OpenAI and Claude all accept. */
export type InputSchema = {
  type: 'object';
  properties: Record<string, object>;
  required?: string[];
  /** Not enumerable, so it is never serialised. It passes every value, since `execute` explains a refusal better. */
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    validate(value: unknown): { value: unknown };
    readonly jsonSchema: { input(): Record<string, unknown>; output(): Record<string, unknown> };
  };
};

type Node = z.core.JSONSchema.JSONSchema;

/** zod's own converter gives keywords that some vendors refuse, and is slow in a server that has just started. */
function portable(shape: z.core.$ZodType): Node {
  const { def } = (shape as z.core.$ZodTypes)._zod;
  const { description } = z.globalRegistry.get(shape) ?? {};
  const about = description && { description };
  switch (def.type) {
    case 'optional':
      return { ...portable(def.innerType), ...about };
    case 'string':
    case 'boolean':
      return { type: def.type, ...about };
    case 'number':
      return { type: 'format' in def ? 'integer' : 'number', ...about };
    case 'enum':
      return { type: 'string', ...about, enum: Object.values(def.entries) };
    case 'array':
      return { type: 'array', ...about, items: portable(def.element) };
    case 'object': {
      const keys = Object.entries(def.shape);
      const required = keys.flatMap(([key, inner]) => (inner._zod.optin ? [] : key));
      const properties = Object.fromEntries(keys.map(([key, inner]) => [key, portable(inner)]));
      return { type: 'object', ...about, properties, ...(required.length > 0 && { required }) };
    }
    default:
      throw new Error(`Not every vendor accepts an input of the type "${def.type}".`);
  }
}

export function inputSchemaOf(shape: z.ZodMiniObject): InputSchema {
  // The AI SDK edits the schema that it is given, so each reader gets a copy.
  const copy = (): Node => portable(shape);
  const standard: InputSchema['~standard'] = {
    version: 1,
    vendor: 'specrail',
    validate: (value) => ({ value }),
    jsonSchema: { input: copy, output: copy },
  };
  return Object.defineProperty(copy(), '~standard', { value: standard }) as unknown as InputSchema;
}
