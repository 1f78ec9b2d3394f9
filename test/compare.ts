// Puts the same questions to specrail and to OpenSpec.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';
import { blocksOf, oracle } from './oracle.ts';
import { codesOf } from './support.ts';

export const open = (root, options) => openProject(root, { durable: false, ...options });

/** Every answer on which the two differ, each with its cause. Each cause must be a row of docs/reference/coming-from.md. */
export async function compare(root, { archiving = false } = {}) {
  const [project, theirs] = [await open(root), oracle(root)];
  const differences = [];
  const counts = { specs: 0, changes: 0, merges: 0 };
  const same = (what, ours, wanted, cause = JSON.stringify({ ours, wanted })) => {
    if (!isDeepStrictEqual(ours, wanted)) differences.push(`${what}: ${cause}`);
  };
  const verdicts = async (target) => {
    const outcome = await project.validate(target);
    const strict = (await project.validate({ ...target, strict: true })).ok;
    const cause = [...new Set(codesOf(outcome, outcome.ok ? 'warning' : 'error'))].join(', ');
    return [{ normal: outcome.ok, strict }, cause];
  };
  for (const { id } of unwrap(await project.listSpecs())) {
    const [ours, cause] = await verdicts({ spec: id });
    same(`spec ${id}`, ours, await theirs.spec(id), cause);
    counts.specs++;
  }
  for (const { id } of unwrap(await project.listChanges())) {
    const shown = await project.showChange(id);
    const { artifacts, tasks, schema, phase } = unwrap(shown);
    const statuses = artifacts.map(({ id, status }) => [id, status]);
    same(
      `status ${id}`,
      statuses,
      theirs.artifacts(id),
      codesOf(shown, 'warning').includes('delta-misplaced') ? 'misplaced delta' : undefined,
    );
    same(`tasks ${id}`, tasks, await theirs.tasks(id));
    same(`apply ${id}`, unwrap(await project.instructions(id, 'apply')).state, await theirs.applyState(id));
    counts.changes++;

    // Our verdict covers the merge, so it is set against their validation and their merge together.
    const { texts } = await theirs.merge(id);
    const wanted = texts ? await theirs.change(id) : { normal: false, strict: false };
    const [ours, cause] = await verdicts({ change: id });
    same(`change ${id}`, ours, wanted, cause || (texts ? `valid under ${schema}` : 'already applied'));
    if (!ours.normal || !wanted.normal || phase) continue;
    const plan = unwrap(await project.planArchive(id, { accept: ['open-tasks'] }));
    for (const [capability, text] of Object.entries(texts)) {
      const path = `openspec/specs/${capability}/spec.md`;
      const merged = plan.steps.find((step) => step.path === path)?.text ?? readFileSync(join(root, path), 'utf8');
      same(`merge ${id} ${capability}`, blocksOf(merged), blocksOf(text));
      counts.merges++;
    }
    if (archiving) unwrap(await project.apply(plan));
  }
  return { differences, ...counts };
}
