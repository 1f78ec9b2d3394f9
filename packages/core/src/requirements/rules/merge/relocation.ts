// Words the conflict of a requirement that one side has moved to another capability.

import type { Diagnostic } from '../../../base/result.ts';
import { clip } from '../../../base/text.ts';
import { settlingCall } from '../bases/choices.ts';
import { type Block, blockOf, keyOf } from '../grammar/document.ts';
import { sameName, sameText } from '../grammar/parts.ts';
import type { SpecFile } from '../grammar/spec.ts';
import type { Outcome } from './outcomes.ts';

/** Where a requirement now is, or is to go. */
export interface Destination {
  capability: string;
  name: string;
}

/** The block that has its name, or else its text. It only ever goes into a message. */
export const counterpartOf = (old: Block, blocks: readonly Block[]): Block | undefined =>
  blocks.find(({ name }) => sameName(name, old.name)) ?? blocks.find(({ body }) => sameText(body, old.body));

export const blocksIn = (spec: SpecFile): Block[] => spec.requirements.map((entry) => blockOf(spec, entry));

/** Either side alone would lose the edit, or leave the requirement in two specs. */
export function withDestination(
  conflict: Diagnostic,
  { operation }: Outcome,
  { capability, name }: Destination,
): Diagnostic {
  const requirement = operation?.from ?? '';
  const alias = keyOf(name) === keyOf(requirement) ? '' : `, as "${clip(name)}"`;
  const [where, fix] =
    operation?.to === null
      ? [
          `This change moves it to "${capability}"${alias}.`,
          `Carry the spec's edit into the ADDED block for "${capability}". Then call ${settlingCall(requirement, '"take": "incoming"')}.`,
        ]
      : [
          `It now lives in "${capability}"${alias}.`,
          `Carry the edit there: call modify for "${clip(name)}" in "${capability}", and make it again. Then delete this entry, and its file if that leaves no other.`,
        ];
  return { ...conflict, message: conflict.message.replace('\n', () => ` ${where}\n`), fix };
}
