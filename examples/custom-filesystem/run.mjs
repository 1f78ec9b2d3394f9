// Checks a filesystem of our own against the contract, and then archives a change on it.
import { createProject, unwrap } from 'specrail';
import { systemClock } from 'specrail/node';
import { builtInSchemas } from 'specrail/schemas';
import { buildDelta, fileSystemContract } from 'specrail/testing';
import { mapFileSystem } from './map-file-system.mjs';

for (const { name, run } of fileSystemContract(() => mapFileSystem())) {
  await run();
  console.log(`ok  ${name}`);
}

const fs = mapFileSystem();
const project = createProject({ fs, clock: systemClock, schemas: builtInSchemas });
unwrap(await project.init());
const { id, path } = unwrap(await project.createChange('add-loans'));
await fs.makeFolder(`${path}/specs`);
await fs.makeFolder(`${path}/specs/loans`);
await fs.create(`${path}/specs/loans/spec.md`, new TextEncoder().encode(buildDelta({ added: ['Borrow'] })));
unwrap(await project.archive(id));

const spec = unwrap(await project.showSpec('loans'));
console.log(`\n${spec.path} requires: ${spec.requirements.map(({ name }) => name).join(', ')}`);
