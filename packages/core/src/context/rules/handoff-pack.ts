// Lays out a handoff pack and its manifest.

import type { Sha256 } from '../../base/hash.ts';
import { oneLine, plainText } from '../../base/text.ts';
import { fenced } from '../../markdown/prose.ts';
import type { Task } from '../../markdown/tasks.ts';
import type { Schema } from '../../schema/rules/definition.ts';

/** `off` embeds every source. `beta` embeds the delta specs whole, and gives the other sources by path and hash. */
export type HandoffMode = 'off' | 'beta';

export interface HandoffSource {
  path: string;
  text: string;
  isSpec: boolean;
}

/** Adds a section to handoff packs, such as an answer from a code index. An empty text adds none. */
export interface ContextProvider {
  name: string;
  provide(request: {
    change: string;
    task?: Task;
    sources: { path: string; text: string }[];
  }): string | Promise<string>;
}

/** What one phase hands to the next. The same sources always give the same pack. */
export interface Handoff {
  mode: HandoffMode;
  /** Of all the sources together. */
  hash: string;
  sources: { path: string; lines: number; sha256: string }[];
  text: string;
  /** Where the pack was written. A task's pack is not written. */
  files?: { markdown: string; json: string };
}

export interface PackInput {
  change: string;
  mode: HandoffMode;
  sources: readonly HandoffSource[];
  format: Schema['handoff'];
  task?: Task;
  extras?: readonly { name: string; text: string }[];
}

export function buildPack(
  { change, mode, sources, format = {}, task, extras = [] }: PackInput,
  sha256: Sha256,
): Handoff & { json: string } {
  const listed = sources.map(({ path, text }) => ({ path, lines: text.split('\n').length - 1, sha256: sha256(text) }));
  const hash = sha256(listed.map(({ path, sha256: own }) => `path:${path}\nsha256:${own}`).join('\n'));
  const isCompressed = mode === 'beta';
  const { title = 'Handoff', compressedTitle = title, generator = 'specrail', phase } = format;
  const modeName = isCompressed ? 'beta' : 'full';
  const reference = (i: number): string =>
    `- Source: ${listed[i]?.path}\n- Lines: 1-${listed[i]?.lines}\n- SHA256: ${listed[i]?.sha256}`;
  const content = ({ text }: HandoffSource): string => fenced(plainText(text), 'md');
  const body = isCompressed
    ? [
        '## Source References',
        ...sources.map((_, i) => reference(i)),
        '## Acceptance Projection',
        ...sources.flatMap((source) => (source.isSpec ? [`### ${source.path}`, content(source)] : [])),
      ]
    : sources.flatMap((source, i) => [`## ${source.path}`, reference(i), content(source)]);
  const groups = [
    `# ${isCompressed ? compressedTitle : title}`,
    [
      `- Change: ${change}`,
      ...(phase ? [`- Phase: ${phase}`] : []),
      `- Mode: ${modeName}`,
      `- Context hash: ${hash}`,
    ].join('\n'),
    `Generated-by: ${generator}`,
    'This pack is generated. Where it differs from its sources, the sources hold.',
    ...(task
      ? ['## Task', fenced([task.text, ...task.verify.map((check) => `Verify: ${check}`)].join('\n'), 'md')]
      : []),
    ...body,
    ...extras.flatMap(({ name, text }) => (text.trim() ? [`## Context from ${oneLine(name)}`, fenced(text)] : [])),
  ];
  const files = listed.map(({ path, sha256: own }, i) => ({
    path,
    sha256: own,
    ...(isCompressed && { role: sources[i]?.isSpec ? 'spec' : 'supporting' }),
  }));
  const manifest = {
    change,
    phase,
    mode: modeName,
    canonical_spec: 'openspec',
    generated_by: generator,
    context_hash: hash,
    files,
  };
  return {
    mode,
    hash,
    sources: listed,
    text: `${groups.join('\n\n')}\n`,
    json: `${JSON.stringify(manifest, null, 2)}\n`,
  };
}

/** Whether stored files still describe the sources. Another tool's wording is fine; its hashes must be ours. */
export const describesSources = (pack: Handoff, markdown: string, json: string): boolean =>
  json.includes(pack.hash) &&
  markdown.includes(pack.hash) &&
  pack.sources.every(({ path, sha256 }) => markdown.includes(`Source: ${path}`) && markdown.includes(sha256));
