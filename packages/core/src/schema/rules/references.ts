// Checks that every name in a schema leads somewhere.

import { checkGlob } from '../../base/glob.ts';
import { isGlob } from '../../base/glob-forms.ts';
import { error, warning } from '../../base/report.ts';
import { asList, type Diagnostic } from '../../base/result.ts';
import type { DataSource } from '../../base/shape.ts';
import { fold, suggest } from '../../base/suggest.ts';
import type { KeyPath } from '../../base/yaml/parse.ts';
import type { Condition, FieldValue, Schema } from './definition.ts';
import { coerce, expected, VARIABLES } from './field.ts';
import { findCycle, leavesSchema } from './graph.ts';
import { type ArgumentShapes, checkArguments } from './guard-arguments.ts';
import { callsInList, guardCalls } from './guard-uses.ts';
import { lacksChangeFolder, misspeltDocument } from './misspelt-documents.ts';
import { IN_CHANGE } from './path-patterns.ts';

/** Checks that all the names in a schema lead somewhere, and that none leads in a circle. */
export function checkReferences(schema: Schema, origin: DataSource, shapes: ArgumentShapes): Diagnostic[] {
  const { file, lineOf } = origin;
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
  const report = (path: KeyPath, message: string, fix: string): void => {
    found.push(error('schema-reference', message, { file, line: lineOf?.(path), fix }));
  };
  const unknown = (what: string, id: string, choices: Iterable<string>, path: KeyPath): void =>
    report(path, `There is no ${what} "${id}".`, suggest(id, choices));
  const need = (kind: keyof typeof known, ids: string | readonly string[] | undefined, ...path: KeyPath): void => {
    for (const [i, id] of asList(ids).entries()) if (!known[kind].has(id)) unknown(kind, id, known[kind], [...path, i]);
  };
  const needValue = (name: string, value: FieldValue, path: KeyPath): void => {
    const field = name === 'phase' ? { values: [...known.phase] } : fields[name];
    if (!field || value === null || value === '') return;
    const stored = coerce(field, value);
    if (stored === value) return;
    const choices = field.values?.map(String);
    const fix = `Write ${stored === undefined ? expected(field) : JSON.stringify(stored)}.`;
    if (choices && !choices.includes(String(value))) unknown(`${name} value`, String(value), choices, path);
    else report(path, `"${name}" never holds ${JSON.stringify(value)}.`, fix);
  };
  const needValues = (values: Condition | undefined, ...path: KeyPath): void => {
    for (const [name, given] of Object.entries(values ?? {})) {
      need('field', name, ...path, name);
      for (const value of asList(given)) needValue(name, value, [...path, name]);
    }
  };
  const needAssignments = (values: Record<string, FieldValue> | undefined, ...path: KeyPath): void => {
    for (const [name, value] of Object.entries(values ?? {})) {
      const isVariable = typeof value === 'string' && /^\$[a-z]+$/i.test(value);
      needValues({ [name]: isVariable ? null : value }, ...path);
      if (!isVariable) continue;
      const field = fields[name] ?? {};
      if (!Object.hasOwn(VARIABLES, value)) unknown(`${name} value`, value, Object.keys(VARIABLES), [...path, name]);
      else if (VARIABLES[value]?.some((sample) => coerce(field, sample) === undefined)) {
        const fix = 'Write a value, or change what the field holds.';
        report([...path, name], `"${name}" holds ${expected(field)}, and ${value} may not be that.`, fix);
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
  /** A rule on a misspelt document would hold for no file, and nobody would notice. */
  const needSpelling = (pattern: string, path: KeyPath, implied = ''): void => {
    const meant = misspeltDocument(schema, implied + pattern)?.slice(implied.length);
    if (meant === undefined) return;
    const fix = `Did you mean "${meant}"? If it is another document, add an optional artifact that generates it.`;
    report(path, `No artifact generates "${pattern}".`, fix);
  };
  /** For the keys that mostly name the change's documents. A project may well have a folder `specs` of its own. */
  const needChangeFolder = (patterns: string[], ...path: KeyPath): void => {
    for (const pattern of patterns.filter((one) => lacksChangeFolder(schema, one, path[0] === 'approvals'))) {
      const fix = `Did you mean "$change/${pattern}"? For the project's own, write "./${pattern}".`;
      report(path, `"${pattern}" is a path from the project root, so it names no document of the change.`, fix);
    }
  };
  /** For paths from the project root, in which a misspelt `$` word would match nothing. */
  const needPaths = (patterns: string[], ...path: KeyPath): void => {
    needGlobs(patterns, ...path);
    for (const pattern of patterns) {
      needSpelling(pattern, path);
      const [, word, slash] = /^\$(\w+)(\/|$)/.exec(pattern) ?? [];
      if (word === undefined) continue;
      if (!slash) need('field', word, ...path);
      else if (word !== 'change' && word !== 'id') unknown('folder', `$${word}`, ['$change', '$id'], path);
    }
  };
  /** A pattern that can match nothing would turn its guard off. */
  const needTouched = (given: unknown, ...path: KeyPath): void => {
    const patterns = asList(given).map(String);
    needPaths(patterns, ...path);
    for (const pattern of patterns.filter((one) => /^\/|\\[\w*]/.test(one)))
      report(path, `"${pattern}" matches no path.`, 'Write it from the project root, with forward slashes.');
  };
  const needNoCycle = (what: string, edges: [string, string[]][], pathOf: (id: string) => KeyPath): void => {
    const cycle = findCycle(new Map(edges));
    if (!cycle) return;
    const place = { file, line: lineOf?.(pathOf(cycle[0] as string)), fix: 'Remove one of these links.' };
    found.push(error('schema-cycle', `${what} depend on each other: ${cycle.join(' → ')}.`, place));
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
  const generated = schema.artifacts.map(({ generates }) => generates);
  if (apply?.tracks && !generated.includes(apply.tracks)) {
    const place = { file, line: lineOf?.(['apply', 'tracks']), fix: suggest(apply.tracks, generated) };
    found.push(warning('schema-tracks', `No artifact generates "${apply.tracks}".`, place));
  }
  for (const phase of schema.phases) {
    need('field', phase.write?.requires, 'phases', phase.id, 'write', 'requires');
    needPaths([phase.write?.allow ?? [], phase.write?.deny ?? []].flat(), 'phases', phase.id, 'write');
    needChangeFolder(phase.write?.deny ?? [], 'phases', phase.id, 'write', 'deny');
    for (const [i, advice] of (phase.advice ?? []).entries()) {
      needConditions(advice, 'phases', phase.id, 'advice', i);
    }
  }
  for (const event of schema.events) {
    need('phase', event.from, 'events', event.id, 'from');
    if (!leavesSchema(schema, event)) need('phase', event.to, 'events', event.id, 'to');
    need('approval', event.approves, 'events', event.id, 'approves');
    needAssignments(event.set, 'events', event.id, 'set');
  }
  for (const rule of schema.detect ?? []) {
    need('phase', rule.phase, 'detect', rule.id, 'phase');
    needConditions(rule, 'detect', rule.id);
  }
  for (const { id, reads = [], writes = [] } of schema.roles) {
    needPaths([...reads, ...writes], 'roles', id);
    needChangeFolder([...reads, ...writes], 'roles', id);
  }
  for (const [call, path] of guardCalls(schema)) {
    needConditions(call, ...path);
    needTouched(call.ifTouches, ...path, 'ifTouches');
    const faults = checkArguments(schema, call, path, origin, shapes);
    found.push(...faults);
    if (faults.length > 0) continue;
    const { field, is, path: named } = call.with ?? {};
    if (call.use === 'field')
      for (const value of asList(is)) needValue(String(field), value as FieldValue, [...path, 'with', 'is']);
    if (call.use === 'touches') needTouched(call.with?.paths, ...path, 'with', 'paths');
    if (typeof named === 'string') {
      needPaths([named], ...path, 'with', 'path');
      needChangeFolder([named], ...path, 'with', 'path');
    }
    // These argument names mean the same for every guard, a caller's own included.
    for (const [key, kind] of [
      ['field', 'field'],
      ['artifacts', 'artifact'],
      ['approval', 'approval'],
    ] as const) {
      need(kind, asList(call.with?.[key]).map(String), ...path, 'with', key);
    }
  }
  need('phase', archive?.from, 'archive', 'from');
  need('event', archive?.event, 'archive', 'event');
  need('field', Object.keys(archive?.stamp ?? {}), 'archive', 'stamp');
  for (const [name, { initial = null }] of Object.entries(fields))
    needAssignments({ [name]: initial }, 'state', 'fields');
  for (const key of ['autoField', 'languageField'] as const) need('field', state?.[key], 'state', key);
  need('field', state?.workflows?.field, 'state', 'workflows', 'field');
  for (const key of ['field', 'rebindOn'] as const) need('field', state?.branch?.[key], 'state', 'branch', key);
  need(
    'field',
    scale?.base?.map((entry) => entry.split('#')[0] as string),
    'scale',
    'base',
  );
  for (const [id, { covers = [], notBy, people, count = 1 }] of Object.entries(schema.approvals ?? {})) {
    need('approval', notBy, 'approvals', id, 'notBy');
    needPaths(covers, 'approvals', id, 'covers');
    needChangeFolder(covers, 'approvals', id, 'covers');
    if (people && new Set(people.map(fold)).size < count) {
      const fix = 'Name more people, or lower the count.';
      report(['approvals', id, 'count'], `"${id}" needs ${count} people, and names fewer.`, fix);
    }
    // Covered files are searched from the first folder. Without one, the approval would cover nothing and never lapse.
    for (const pattern of covers.filter((given) => isGlob(given.split('/')[0] ?? ''))) {
      const fix = 'Start it with a folder, such as "$change/", or name each file.';
      report(['approvals', id, 'covers'], `"${pattern}" has a wildcard in its first segment.`, fix);
    }
  }
  for (const key of ['modeField', 'pathField', 'hashField'] as const) need('field', handoff?.[key], 'handoff', key);
  needGlobs(handoff?.sources ?? [], 'handoff', 'sources');
  for (const source of handoff?.sources ?? []) needSpelling(source, ['handoff', 'sources'], IN_CHANGE);
  needChangeFolder(write?.protect ?? [], 'write', 'protect');
  needPaths([write?.allow ?? [], write?.protect ?? [], write?.documents ?? []].flat(), 'write');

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
