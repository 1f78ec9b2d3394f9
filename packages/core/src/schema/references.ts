import { checkGlob, isGlob } from '../base/glob.ts';
import type { Diagnostic } from '../base/result.ts';
import type { Origin } from '../base/shape.ts';
import { suggest } from '../base/suggest.ts';
import type { KeyPath } from '../base/yaml.ts';
import { error, warning } from './codes.ts';
import { findCycle, leavesSchema } from './graph.ts';
import { callsInList, guardCalls } from './guard-uses.ts';
import type { Condition, Schema } from './shape.ts';

/** Checks that all the names in a schema lead somewhere, and that none leads in a circle. */
export function checkReferences(schema: Schema, { file, lineOf }: Origin): Diagnostic[] {
  const found: Diagnostic[] = [];
  const fields = schema.state?.fields ?? {};
  const known = {
    artifact: new Set(schema.artifacts.map(({ id }) => id)),
    phase: new Set(schema.phases.map(({ id }) => id)),
    event: new Set(schema.events.map(({ id }) => id)),
    approval: new Set(Object.keys(schema.approvals ?? {})),
    role: new Set(schema.roles.map(({ id }) => id)),
    field: new Set(['phase', ...Object.keys(fields)]),
  };
  const unknown = (what: string, id: string, choices: Iterable<string>, path: KeyPath): void => {
    found.push(
      error('schema-reference', `There is no ${what} "${id}".`, {
        file,
        line: lineOf?.(path),
        fix: suggest(id, choices),
      }),
    );
  };
  const need = (kind: keyof typeof known, ids: string | readonly string[] | undefined, ...path: KeyPath): void => {
    for (const [i, id] of [ids ?? []].flat().entries())
      if (!known[kind].has(id)) unknown(kind, id, known[kind], [...path, i]);
  };
  const needValues = (values: Condition | undefined, ...path: KeyPath): void => {
    for (const [name, given] of Object.entries(values ?? {})) {
      need('field', name, ...path, name);
      const allowed = name === 'phase' ? [...known.phase] : fields[name]?.values?.map(String);
      for (const value of [given].flat()) {
        if (value !== null && !String(value).startsWith('$') && allowed && !allowed.includes(String(value)))
          unknown(`${name} value`, String(value), allowed, [...path, name]);
      }
    }
  };
  const needConditions = (entry: { when?: Condition; unless?: Condition }, ...path: KeyPath): void => {
    for (const key of ['when', 'unless'] as const) needValues(entry[key], ...path, key);
  };
  const needGlobs = (patterns: (string | null | undefined)[], ...path: KeyPath): void => {
    for (const pattern of patterns)
      for (const fault of checkGlob(pattern ?? '', file)) found.push({ ...fault, line: lineOf?.(path) });
  };
  const needNoCycle = (what: string, edges: [string, string[]][], pathOf: (id: string) => KeyPath): void => {
    const cycle = findCycle(new Map(edges));
    const place = cycle && { file, line: lineOf?.(pathOf(cycle[0] as string)), fix: 'Remove one of these links.' };
    if (cycle) found.push(error('schema-cycle', `${what} depend on each other: ${cycle.join(' → ')}.`, place));
  };

  for (const artifact of schema.artifacts) {
    const at = ['artifacts', artifact.id];
    need('artifact', artifact.requires, ...at, 'requires');
    need('role', artifact.role, ...at, 'role');
    needConditions(artifact, ...at);
    needGlobs([artifact.generates], ...at, 'generates');
  }
  const { apply, archive, state, scale, handoff, write } = schema;
  need('artifact', apply?.requires, 'apply', 'requires');
  need('role', apply?.role, 'apply', 'role');
  needGlobs([apply?.tracks], 'apply', 'tracks');
  if (apply?.tracks && !schema.artifacts.some(({ generates }) => generates === apply.tracks)) {
    const fix = suggest(
      apply.tracks,
      schema.artifacts.map(({ generates }) => generates),
    );
    found.push(
      warning('schema-tracks', `No artifact generates "${apply.tracks}".`, {
        file,
        line: lineOf?.(['apply', 'tracks']),
        fix,
      }),
    );
  }
  for (const phase of schema.phases) {
    need('field', phase.write?.requires, 'phases', phase.id, 'write', 'requires');
    needGlobs([phase.write?.allow ?? [], phase.write?.deny ?? []].flat(), 'phases', phase.id, 'write');
    for (const [i, advice] of (phase.advice ?? []).entries()) {
      needConditions(advice, 'phases', phase.id, 'advice', i);
    }
  }
  for (const event of schema.events) {
    need('phase', event.from, 'events', event.id, 'from');
    if (!leavesSchema(schema, event)) need('phase', event.to, 'events', event.id, 'to');
    need('approval', event.approves, 'events', event.id, 'approves');
    needValues(event.set, 'events', event.id, 'set');
  }
  for (const rule of schema.detect ?? []) {
    need('phase', rule.phase, 'detect', rule.id, 'phase');
    needConditions(rule, 'detect', rule.id);
  }
  for (const { id, reads = [], writes = [] } of schema.roles) needGlobs([...reads, ...writes], 'roles', id);
  for (const [call, path] of guardCalls(schema)) {
    needConditions(call, ...path);
    // These argument names mean the same for every guard, a caller's own included.
    for (const [key, kind] of [
      ['field', 'field'],
      ['artifacts', 'artifact'],
      ['approval', 'approval'],
    ] as const) {
      need(kind, [call.with?.[key] ?? []].flat().map(String), ...path, 'with', key);
    }
  }
  need('phase', archive?.from, 'archive', 'from');
  need('event', archive?.event, 'archive', 'event');
  need('field', Object.keys(archive?.stamp ?? {}), 'archive', 'stamp');
  for (const [name, { initial = null }] of Object.entries(fields)) needValues({ [name]: initial }, 'state', 'fields');
  for (const key of ['autoField', 'languageField'] as const) need('field', state?.[key], 'state', key);
  need('field', state?.workflows?.field, 'state', 'workflows', 'field');
  for (const key of ['field', 'rebindOn'] as const) need('field', state?.branch?.[key], 'state', 'branch', key);
  need(
    'field',
    scale?.base?.map((entry) => entry.split('#')[0] as string),
    'scale',
    'base',
  );
  for (const [id, { covers = [] }] of Object.entries(schema.approvals ?? {})) {
    needGlobs(covers, 'approvals', id);
    // Covered files are searched from the first folder. Without one, the approval would cover nothing and never lapse.
    for (const pattern of covers.filter((given) => isGlob(given.split('/')[0] ?? ''))) {
      const place = {
        file,
        line: lineOf?.(['approvals', id, 'covers']),
        fix: 'Start it with a folder, such as "$change/", or name each file.',
      };
      found.push(error('schema-reference', `"${pattern}" has a wildcard in its first segment.`, place));
    }
  }
  for (const key of ['modeField', 'pathField', 'hashField'] as const) need('field', handoff?.[key], 'handoff', key);
  needGlobs(handoff?.sources ?? [], 'handoff', 'sources');
  needGlobs([write?.allow ?? [], write?.protect ?? [], write?.documents ?? []].flat(), 'write');

  needNoCycle(
    'Artifacts',
    schema.artifacts.map(({ id, requires }) => [id, requires]),
    (id) => ['artifacts', id, 'requires'],
  );
  const named = Object.entries(schema.guards ?? {});
  needNoCycle(
    'Guards',
    named.map(([name, uses]) => [name, Array.from(callsInList(uses, []), ([call]) => call.use ?? '')]),
    (name) => ['guards', name],
  );
  return found;
}
