// The part of a plugin that is plain data, and can be written to a file.

import type { Plugin, SchemaSource } from '@specrail/core';
import { builtInSchemas } from '@specrail/schemas';
import type { CarriedRules } from './installed.ts';

export const dataOf = ({ schemas = [], protect = [], guards = {} }: Plugin): CarriedRules => ({
  schemas: schemas.filter((schema) => !(builtInSchemas as readonly SchemaSource[]).includes(schema)),
  protect: [...protect],
  guards: Object.keys(guards),
});
