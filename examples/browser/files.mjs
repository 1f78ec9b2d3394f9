// The texts that the page starts from, and the edits to them, which the browser's local storage keeps.
import { builtInSchemas } from 'specrail/schemas';
import proposal from '../sample/openspec/changes/longer-loans/proposal.md';
import delta from '../sample/openspec/changes/longer-loans/specs/loans/spec.md';
import spec from '../sample/openspec/specs/loans/spec.md';
import starter from './schema.yaml';

const KEY = 'specrail-playground';
const SCHEMAS = { starter, ...Object.fromEntries(builtInSchemas.map(({ name, yaml }) => [name, yaml])) };

export const schemaNames = Object.keys(SCHEMAS);

export const originalsOf = (schemaName) => ({ schema: SCHEMAS[schemaName], spec, delta, proposal });

/** The chosen schema, and the edited texts by path. A browser can forbid storage, and the page then starts afresh. */
export function loadEdits() {
  try {
    const { schemaName, texts } = JSON.parse(localStorage.getItem(KEY));
    return { schemaName: schemaNames.includes(schemaName) ? schemaName : schemaNames[0], texts: { ...texts } };
  } catch {
    return { schemaName: schemaNames[0], texts: {} };
  }
}

/** False when the browser's storage is forbidden or full. */
export function saveEdits(edits) {
  try {
    localStorage.setItem(KEY, JSON.stringify(edits));
    return true;
  } catch {
    return false;
  }
}
