// Draws a schema's artifacts and phases in Mermaid.

import { expectOptions } from '../../base/arguments.ts';
import { SpecrailError } from '../../base/error.ts';
import { asList } from '../../base/result.ts';
import type { Status } from '../../changes/rules/artifact-status.ts';
import type { Schema, WorkflowEvent } from '../../schema/rules/definition.ts';
import { graphOf } from '../../schema/rules/graph.ts';
import { callsInList, type GuardCall } from '../../schema/rules/guard-uses.ts';
import { archiveEvent, eventsFrom } from './machine.ts';

const NOT_PLAIN = /[^\p{L}\p{N} .,_()/-]/u;
// Mermaid reads a label as Markdown, where these make emphasis, a list or a code block.
const MARKDOWN = /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[- ]|(?<=^\d+)[.)]/u;
// It takes any line that holds `direction TB` for that statement, even where the words are in quotes.
const DIRECTION = /(?<=direction) /u;
const SYNTAX = new RegExp(`${NOT_PLAIN.source}|${MARKDOWN.source}|${DIRECTION.source}`, 'giu');

/** Mermaid reads `#code;` as a character, so nothing in a name can act as syntax or markup. */
const label = (text: string): string => text.replace(SYNTAX, (character) => `#${character.codePointAt(0)};`);

const FILLS = { done: '#c8e6c9', ready: '#fff3b0', blocked: '#eeeeee', skipped: '#ffffff' };

/** A Mermaid flowchart of a schema's artifacts, or of a change's with their status. It runs from left to right, or with `TB` from top to bottom. */
export function graphToMermaid(source: Schema | Status, options: { direction?: 'LR' | 'TB' } = {}): string {
  expectOptions(options, { direction: ['LR', 'TB'] });
  if (!('planned' in source || 'phases' in source)) {
    throw new SpecrailError('misuse', 'Pass a status or a parsed schema, as in unwrap(parseSchema(definition)).');
  }
  const artifacts: { id: string; requires: string[]; status?: keyof typeof FILLS }[] =
    'planned' in source ? source.artifacts : graphOf(source).order;
  const nodes = new Map(artifacts.map(({ id }, i) => [id, `a${i}`]));
  const used = new Set(artifacts.flatMap(({ status }) => status ?? []));
  return [
    `flowchart ${options.direction ?? 'LR'}`,
    ...artifacts.map(
      ({ id, status }) => `  ${nodes.get(id)}["${label(id)}${status ? ` (${status})"]:::${status}` : '"]'}`,
    ),
    ...artifacts.flatMap(({ id, requires }) => requires.map((needed) => `  ${nodes.get(needed)} --> ${nodes.get(id)}`)),
    ...Array.from(used, (status) => `  classDef ${status} fill:${FILLS[status]},color:#000`),
    '',
  ].join('\n');
}

/** A guard's name, with the arguments that tell one branch or approval from another. */
const captionOf = ({ use, with: given = {} }: GuardCall): string | undefined =>
  use === 'field' || use === 'approved'
    ? [use, given.field ?? given.approval, asList(given.is).map(String).join('/')].join(' ').trim()
    : use;

/** A Mermaid state diagram of a schema's phases. It marks `phase`, and names each event's guards unless `guards` is false. */
export function machineToMermaid(schema: Schema, options: { phase?: string; guards?: boolean } = {}): string {
  expectOptions(options, { phase: 'text', guards: 'flag' });
  const nodes = new Map(
    [...new Set([...schema.phases.map(({ id }) => id), ...schema.events.map(({ to }) => to)])].map((id, i) => [
      id,
      `p${i}`,
    ]),
  );
  const caption = ({ id, guards }: WorkflowEvent): string => {
    const names = new Set(Array.from(callsInList(guards, []), ([call]) => captionOf(call) ?? []).flat());
    return label(names.size > 0 && options.guards !== false ? `${id} (${[...names].join(', ')})` : id);
  };
  const archive = archiveEvent(schema);
  const current = nodes.get(options.phase ?? '');
  return [
    'stateDiagram-v2',
    ...Array.from(nodes, ([id, node]) => `  state "${label(id)}" as ${node}`),
    `  [*] --> ${nodes.size > 0 ? 'p0' : `[*]: ${caption(archive)}`}`,
    ...[...nodes].flatMap(([id, node]) => [
      ...eventsFrom(schema, id).map((event) => `  ${node} --> ${nodes.get(event.to)}: ${caption(event)}`),
      ...(archive.from.includes(id) ? [`  ${node} --> [*]: ${caption(archive)}`] : []),
    ]),
    ...(current ? [`  classDef current fill:${FILLS.ready},color:#000`, `  class ${current} current`] : []),
    '',
  ].join('\n');
}
