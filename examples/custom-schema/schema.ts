// `research-first`, with a decision record, two phases, and a guard that wants a source for every finding.
import { defineSchema, type Guard, type IdOf } from 'specrail';

export const schema = defineSchema({
  name: 'sourced-research',
  extends: 'research-first',
  artifacts: [
    { id: 'research', checks: { headings: ['Findings'] } },
    { id: 'decision', generates: 'decision.md', requires: ['proposal'] },
  ],
  phases: [
    { id: 'investigate', write: { source: false } },
    { id: 'decide', write: { source: false } },
  ],
  events: [
    {
      id: 'conclude',
      from: 'investigate',
      to: 'decide',
      guards: [{ use: 'artifacts-done', with: { artifacts: ['research'] } }, 'findings-sourced'],
    },
    { id: 'reopen', from: 'decide', to: 'investigate', rework: true },
  ],
  archive: { guards: ['artifacts-done'] },
});

/** Inferred as `'conclude' | 'reopen'`. */
export type EventId = IdOf<typeof schema, 'events'>;
/** Inferred as `'investigate' | 'decide'`. */
export type PhaseId = IdOf<typeof schema, 'phases'>;

// @ts-expect-error The schema has no such event.
'publish' satisfies EventId;

/** A guard is a pure function of facts that were gathered for it. This one wants a link or a `path:line` in each bullet. */
const findingsSourced: Guard = ({ files, folder }) => {
  const file = `${folder}/research.md`;
  let inFindings = false;
  return (files[file] ?? '').split('\n').flatMap((text, index) => {
    if (/^##? /.test(text)) inFindings = /findings/i.test(text);
    if (!inFindings || !/^[-*+] /.test(text) || /https?:\/\/|\.\w{1,8}:\d/.test(text)) return [];
    return {
      code: 'finding-unsourced',
      severity: 'error',
      message: 'This finding has no source.',
      file,
      line: index + 1,
      fix: 'Add a link or a path:line, or move it to Open Questions.',
    };
  });
};

/** For `openProject` or `memoryProject`. */
export const options = { schemas: [schema], guards: { 'findings-sourced': findingsSourced } };
