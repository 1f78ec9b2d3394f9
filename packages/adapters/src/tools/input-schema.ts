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

function portable({ type, description, enum: values, items, properties, required }: Node): Node {
  return {
    type,
    ...(description && { description }),
    ...(values && { enum: [...values] }),
    ...(items && { items: portable(items as Node) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, node]) => [key, portable(node as Node)])),
    }),
    ...(required && { required: [...required] }),
  };
}

export function inputSchemaOf(shape: z.ZodMiniObject): InputSchema {
  const full = z.toJSONSchema(shape);
  // The AI SDK edits the schema that it is given, so each reader gets a copy.
  const copy = (): Node => portable(full);
  const standard: InputSchema['~standard'] = {
    version: 1,
    vendor: 'specrail',
    validate: (value) => ({ value }),
    jsonSchema: { input: copy, output: copy },
  };
  return Object.defineProperty(copy(), '~standard', { value: standard }) as unknown as InputSchema;
}
