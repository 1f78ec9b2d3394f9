// Checks values against a JSON Schema that a user wrote.

import type { ErrorObject } from 'ajv';
import { messageOf } from '../base/error.ts';
import { entryOf } from '../base/memo.ts';
import { asList } from '../base/result.ts';

/** What is wrong with a value, by a JSON Schema that a user supplied. */
export type JsonSchemaCheck = (schema: Record<string, unknown>, value: unknown) => string[];

/** ajv keeps the allowed values and the stray key out of its messages. */
function describe({ instancePath, message, params }: Pick<ErrorObject, 'instancePath' | 'message' | 'params'>): string {
  const named = params.allowedValues ?? asList(params.allowedValue ?? params.additionalProperty);
  return `${instancePath} ${message}${named.length > 0 ? `: ${named.map((one: unknown) => JSON.stringify(one)).join(', ')}` : ''}`.trim();
}

let loading: Promise<JsonSchemaCheck> | undefined;

/** ajv is slow to load and few schemas need it. A schema is draft 2020-12 unless its `$schema` names draft 7. */
export function loadJsonSchemaCheck(): Promise<JsonSchemaCheck> {
  loading ??= Promise.all([import('ajv'), import('ajv/dist/2020.js')]).then(([draft7, draft2020]) => {
    const options = { allErrors: true, strict: false, validateFormats: false, logger: false } as const;
    const compiled = new WeakMap<object, import('ajv').ValidateFunction>();
    return (schema, value) => {
      try {
        // A bundler that splits code gives a CommonJS module only its default export.
        const Ajv = String(schema.$schema).includes('draft-07') ? draft7.default : draft2020.default;
        const validate = entryOf(compiled, schema, () => new Ajv(options).compile(schema));
        return validate(value) === true
          ? []
          : (validate.errors ?? [{ instancePath: '', message: 'is not valid', params: {} }]).map(describe);
      } catch (thrown) {
        return [`cannot be checked, since its JSON Schema is not valid: ${messageOf(thrown)}`];
      }
    };
  });
  return loading;
}
