// A schema's data as the values of a template's slots.

import type { Artifact, Phase, Role, Schema } from '@specrail/core';
import { allowsSource, bullets, canonical, eventsFrom } from '@specrail/core/internal';
import type { Capability } from './content-types.ts';

/** A schema's own words stay on their line, and never become a placeholder. */
export const plain = (text = ''): string => canonical(text).replace(/\{(?=\{)/g, '{ ');

const code = (text: string): string => `\`${plain(text).replaceAll('`', "'")}\``;
const codes = (texts: readonly string[], separator = ', '): string => texts.map(code).join(separator);
const sentence = (text?: string): string => plain(text).replace(/(?<=[\p{L}\p{N}])$/u, '.');
const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
function artifactLine({ id, generates, description, requires, optional, after, role, skill }: Artifact): string {
  return sentences(
    `${code(id)}, in ${code(generates)}.`,
    sentence(description),
    requires.length > 0 && `It builds on ${codes(requires)}.`,
    optional && 'Optional.',
    after && 'It follows the tasks.',
    role && `Role: ${code(role)}.`,
    skill && `Skill: ${code(skill)}.`,
  );
}

function phaseLine(phase: Phase, schema: Schema): string {
  const exits = eventsFrom(schema, phase.id);
  return sentences(
    `${code(phase.id)}.`,
    sentence(phase.description),
    sentence(phase.instruction),
    allowsSource(phase) ? 'Source may be written.' : 'Source may not be written.',
    phase.skill && `Skill: ${code(phase.skill)}.`,
    exits.length > 0 && `Events: ${exits.map(({ id, to }) => `${code(id)} to ${code(to)}`).join(', ')}.`,
  );
}

export function workflowSlots(schema: Schema): Record<string, string> {
  const approvals = Object.entries(schema.approvals ?? {}).map(
    ([id, { question }]) => `${code(id)}: ${plain(question)}`,
  );
  return {
    schema: plain(schema.name),
    description: sentence(schema.description),
    artifacts: bullets(schema.artifacts.map(artifactLine)) || 'None.',
    phases: bullets(schema.phases.map((phase) => phaseLine(phase, schema))) || 'None.',
    approvals: bullets(approvals) || 'None.',
  };
}

export function phaseRule({ name, phases }: Schema): string {
  const open = phases.filter(allowsSource).map(({ id }) => id);
  const order = codes(
    phases.map(({ id }) => id),
    ' → ',
  );
  return `In ${code(name)} the phases are ${order}. Write source ${open.length > 0 ? `only in ${codes(open)}` : 'in none'}.`;
}

export function roleSlots(role: Role, schema: Schema): Record<string, string> {
  const { id, description, instruction, reads = [], writes = [], source } = role;
  return {
    schema: plain(schema.name),
    role: id,
    description: sentence(description),
    instruction: plain(instruction),
    reads: codes(reads) || 'what your step names',
    writes: [...(source ? ['source files'] : []), ...writes.map(code)].join(', ') || 'nothing',
  };
}

/** A shell can write anywhere, so only a role that writes source has one. */
export const capabilitiesOf = ({ writes = [], source }: Role): Capability[] =>
  source ? ['read', 'write', 'shell'] : writes.length > 0 ? ['read', 'write'] : ['read'];
