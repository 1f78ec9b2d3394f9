// OpenSpec's own modules and CLI, as a second opinion on the same folder.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';

const PACKAGE = fileURLToPath(new URL('../node_modules/@fission-ai/openspec', import.meta.url));

const load = (path) => import(join(PACKAGE, 'dist', path));
const { Validator } = await load('core/validation/validator.js');
const { loadChangeContext, formatChangeStatus } = await load('core/artifact-graph/instruction-loader.js');
const { findSpecUpdates, buildUpdatedSpec } = await load('core/specs-apply.js');
const { extractRequirementsSection } = await load('core/parsers/requirement-blocks.js');
const { getTaskProgressForChange } = await load('utils/task-progress.js');
const { generateApplyInstructions } = await load('commands/workflow/instructions.js');

/** Runs the CLI. `json` is its parsed output when that was asked for. */
export const cli = (cwd, ...args) =>
  new Promise((resolve) => {
    execFile(
      process.execPath,
      [join(PACKAGE, 'bin/openspec.js'), ...args],
      { cwd, maxBuffer: 2 ** 28 },
      (error, out, err) =>
        resolve({ ok: !error, output: out + err, json: args.includes('--json') ? JSON.parse(out) : undefined }),
    );
  });

/** A spec's requirement blocks as OpenSpec reads them, less the blank lines that it reformats and the dividers that it takes in. */
export const blocksOf = (text) =>
  extractRequirementsSection(text).bodyBlocks.map(({ raw }) =>
    raw
      .split(/\s*\n/)
      .filter((line) => line !== '---')
      .join('\n')
      .trim(),
  );

const verdicts = ({ valid, summary }) => ({ normal: valid, strict: valid && summary.warnings === 0 });

export function oracle(root) {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const changes = join(root, 'openspec/changes');
  const specs = join(root, 'openspec/specs');
  return {
    artifacts: (id) => formatChangeStatus(loadChangeContext(root, id)).artifacts.map(({ id, status }) => [id, status]),
    applyState: async (id) => (await generateApplyInstructions(root, id)).state.replace('all_', ''),
    async tasks(id) {
      const { total, completed } = await getTaskProgressForChange(changes, id, root);
      return { total, done: completed };
    },
    spec: async (id) => verdicts(await new Validator().validateSpec(join(specs, id, 'spec.md'))),
    change: async (id) =>
      verdicts(
        await new Validator().validateChangeDeltaSpecs(join(changes, id), { mainSpecsDir: specs, projectRoot: root }),
      ),
    /** The merged text of each capability, or the reason that its archive would refuse. */
    async merge(id) {
      const texts = {};
      try {
        for (const update of await findSpecUpdates(join(changes, id), specs)) {
          texts[update.id] = (await buildUpdatedSpec(update, id, { silent: true })).rebuilt;
          const { valid, issues } = await new Validator().validateSpecContent(update.id, texts[update.id]);
          if (!valid) return { refusal: issues.find(({ level }) => level === 'ERROR').message };
        }
      } catch (thrown) {
        return { refusal: thrown.message };
      }
      return { texts };
    },
  };
}

/** Moves each archived change back among the active ones, under its dated name. */
export function reviveArchive(root) {
  const archive = join(root, 'openspec/changes/archive');
  for (const name of existsSync(archive) ? readdirSync(archive) : [])
    renameSync(join(archive, name), join(archive, '..', name));
}
