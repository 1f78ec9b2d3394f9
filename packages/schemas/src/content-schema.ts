// A schema's data as the values of a template's slots.

import type { Artifact, Phase, Role, Schema } from '@specrail/core';
import { allowsSource, bullets, canonical, eventsFrom } from '@specrail/core/internal';
import type { Capability } from './content-types.ts';
import type { Phrases } from './phrases.ts';

/** A schema's own words stay on their line, and never become a placeholder. */
export const plain = (text = ''): string => canonical(text).replace(/\{(?=\{)/g, '{ ');

const code = (text: string): string => `\`${plain(text).replaceAll('`', "'")}\``;
const codes = (texts: readonly string[], separator = ', '): string => texts.map(code).join(separator);
const sentence = (text?: string): string => plain(text).replace(/(?<=[\p{L}\p{N}])$/u, '.');
const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

function artifactLine(artifact: Artifact, say: Phrases): string {
  const { id, generates, description, requires, optional, after, role, skill } = artifact;
  return sentences(
    say.artifact(code(id), code(generates)),
    sentence(description),
    requires.length > 0 && say.buildsOn(codes(requires)),
    optional && say.optional,
    after && say.followsTasks,
    role && say.role(code(role)),
    skill && say.skill(code(skill)),
  );
}

function phaseLine(phase: Phase, schema: Schema, say: Phrases): string {
  const exits = eventsFrom(schema, phase.id);
  return sentences(
    say.phase(code(phase.id)),
    sentence(phase.description),
    sentence(phase.instruction),
    allowsSource(phase) ? say.sourceOpen : say.sourceClosed,
    phase.skill && say.skill(code(phase.skill)),
    exits.length > 0 && say.events(exits.map(({ id, to }) => say.event(code(id), code(to))).join(', ')),
  );
}

export function workflowSlots(schema: Schema, say: Phrases): Record<string, string> {
  const approvals = Object.entries(schema.approvals ?? {}).map(
    ([id, { question }]) => `${code(id)}: ${plain(question)}`,
  );
  return {
    schema: plain(schema.name),
    description: sentence(schema.description),
    artifacts: bullets(schema.artifacts.map((artifact) => artifactLine(artifact, say))) || say.none,
    phases: bullets(schema.phases.map((phase) => phaseLine(phase, schema, say))) || say.none,
    approvals: bullets(approvals) || say.none,
  };
}

export function phaseRule({ name, phases }: Schema, say: Phrases): string {
  const open = phases.filter(allowsSource).map(({ id }) => id);
  const order = codes(
    phases.map(({ id }) => id),
    ' → ',
  );
  return say.phaseRule(code(name), order, codes(open));
}

export function roleSlots(role: Role, schema: Schema, say: Phrases): Record<string, string> {
  const { id, description, instruction, reads = [], writes = [], source } = role;
  return {
    schema: plain(schema.name),
    role: id,
    description: sentence(description),
    instruction: plain(instruction),
    reads: codes(reads) || say.namedByStep,
    writes: [...(source ? [say.sourceFiles] : []), ...writes.map(code)].join(', ') || say.nothing,
  };
}

/** A shell can write anywhere, so only a role that writes source has one. */
export const capabilitiesOf = ({ writes = [], source }: Role): Capability[] =>
  source ? ['read', 'write', 'shell'] : writes.length > 0 ? ['read', 'write'] : ['read'];
