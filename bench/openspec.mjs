import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchRoot } from './measure.mjs';

// OpenSpec's own modules, called as its commands call them.

export const QUIET = {
  OPENSPEC_TELEMETRY: '0',
  DO_NOT_TRACK: '1',
  OPENSPEC_NO_UPDATE_CHECK: '1',
  HOME: scratchRoot,
  XDG_DATA_HOME: scratchRoot,
  XDG_CONFIG_HOME: scratchRoot,
};
Object.assign(process.env, QUIET);

export const PACKAGE = new URL('../node_modules/@fission-ai/openspec/', import.meta.url);
const core = (path) => import(new URL(`dist/core/${path}.js`, PACKAGE));
const { Validator } = await core('validation/validator');
const { loadChangeContext, formatChangeStatus, generateInstructions } = await core('artifact-graph/instruction-loader');
const { findSpecUpdates, buildUpdatedSpec } = await core('specs-apply');
const { ArchiveCommand } = await core('archive');

const { getActiveChangeIds, getSpecIds } = await core('../utils/item-discovery');

const changeDir = (root, id) => join(root, 'openspec/changes', id);
const specsDir = (root) => join(root, 'openspec/specs');
const changeIds = (root) => readdirSync(join(root, 'openspec/changes')).filter((name) => name !== 'archive');
const CLI_CONCURRENCY = 6;

export const openspec = {
  validateChange: (root, id) =>
    new Validator().validateChangeDeltaSpecs(changeDir(root, id), { mainSpecsDir: specsDir(root), projectRoot: root }),
  validateSpec: (root, id) => new Validator().validateSpec(join(specsDir(root), id, 'spec.md')),
  findItems: (root) => Promise.all([getActiveChangeIds(root), getSpecIds(root)]),
  async validate(root) {
    const [changes, specs] = await openspec.findItems(root);
    const jobs = [
      ...changes.map((id) => () => openspec.validateChange(root, id)),
      ...specs.map((id) => () => openspec.validateSpec(root, id)),
    ];
    const work = async () => {
      while (jobs.length > 0) await jobs.pop()();
    };
    await Promise.all(Array.from({ length: CLI_CONCURRENCY }, work));
  },
  status: (root, id) => formatChangeStatus(loadChangeContext(root, id)),
  overview: (root) => changeIds(root).map((id) => openspec.status(root, id)),
  instructions: (root, id) => generateInstructions(loadChangeContext(root, id), 'design', root),
  async planArchive(root, id) {
    for (const update of await findSpecUpdates(changeDir(root, id), specsDir(root)))
      await buildUpdatedSpec(update, id, { silent: true });
  },
  async archive(root, id) {
    const [cwd, log] = [process.cwd(), console.log];
    process.chdir(root);
    console.log = () => {};
    try {
      await new ArchiveCommand().execute(id, { yes: true, json: true });
    } finally {
      console.log = log;
      process.chdir(cwd);
    }
    if (changeIds(root).includes(id)) throw new Error(`OpenSpec did not archive ${id}.`);
  },
};
