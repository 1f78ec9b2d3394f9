// The Chinese instructions and templates of the built-in schemas. It loads only when one is asked for.

import type { Translation } from '@specrail/core';
import { FILES } from './schema-files.ts';

export function translationOf(schema: string): Translation {
  const folder = `schemas/${schema}/templates/`;
  const templates = Object.entries(FILES).flatMap(([path, text]) =>
    path.startsWith(folder) ? [[path.slice(folder.length), text]] : [],
  );
  return { yaml: FILES[`schemas/${schema}/schema.yaml`], templates: Object.fromEntries(templates) };
}
