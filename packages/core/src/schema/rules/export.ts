// Flattens a schema into the files that the OpenSpec CLI loads.

import { stringify } from 'yaml';
import { memoByText } from '../../base/memo.ts';
import type { Schema } from './definition.ts';
import { applyRequires, trackedTasks } from './graph.ts';

// Every new change exports its schema, and printing YAML is slow.
const asYaml = memoByText((json) => stringify(JSON.parse(json), { lineWidth: 0 }));

/**
 * The files of a schema folder that the OpenSpec CLI loads: `extends` flattened and its required fields
 * filled in. The CLI ignores our other keys, so the copy means the same to specrail as the original.
 */
export function exportSchema(schema: Schema, templates: Record<string, string> = {}): Record<string, string> {
  const { templates: inline, phases, events, roles, ...rest } = schema;
  const files: Record<string, string> = {};
  const artifacts = schema.artifacts.map((artifact) => {
    const template = artifact.template ?? `${artifact.id.replace(/[^\p{L}\p{N}_-]/gu, '-')}.md`;
    files[`templates/${template}`] = templates[template] ?? inline?.[template] ?? '';
    return { ...artifact, template };
  });
  const needed = applyRequires(schema);
  // Without this block, the CLI would track no tasks and ask for every artifact before the work.
  const apply = {
    ...schema.apply,
    requires: needed.length > 0 ? needed : [artifacts[0]?.id],
    tracks: trackedTasks(schema),
  };
  const lists = Object.entries({ phases, events, roles }).filter(([, list]) => list.length > 0);
  const exported = { ...rest, artifacts, apply, ...Object.fromEntries(lists) };
  return { 'schema.yaml': asYaml(JSON.stringify(exported)), ...files };
}
