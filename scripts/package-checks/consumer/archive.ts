// A typed consumer that archives a change on disk.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { type Archived, type Metadata, SpecrailError, unwrap } from 'specrail';
import { agentTools } from 'specrail/adapters';
import { openProject } from 'specrail/node';
import { buildDelta, memoryProject } from 'specrail/testing';

const root = mkdtempSync('project-');
const project = await openProject(root);
unwrap(await project.init());
const { path } = unwrap(await project.createChange('add-loans'));
mkdirSync(`${root}/${path}/specs/loans`, { recursive: true });
writeFileSync(`${root}/${path}/specs/loans/spec.md`, buildDelta({ added: ['Borrow'] }));
const archived: Archived = unwrap(await project.archive('add-loans'));
assert.equal(archived.specs[0]?.action, 'created');
assert.equal(unwrap(await project.showSpec('loans')).requirements[0]?.name, 'Borrow');

// A library that exports these must be able to declare their types.
export const tools = agentTools(project);
export const schema = unwrap(await project.showSchema('spec-driven'));

// @ts-expect-error This line fails to compile if the types have decayed to any.
await assert.rejects(memoryProject().status(1), SpecrailError);
// @ts-expect-error So does this one, for a type that is inferred from a zod shape.
export const metadata: Metadata = { schema: 1 };
