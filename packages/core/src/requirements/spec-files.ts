// Refuses a merge into a spec file that is not what it seems: one that is hidden, or shared through a link.

import { error } from '../base/report.ts';
import { attempt, type Diagnostic } from '../base/result.ts';
import { SPEC_FILE } from '../store/file-search.ts';
import { askGit, repositoryWithHead } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { Target } from './read-deltas.ts';
import { specPath } from './read-specs.ts';

export async function checkSpecFiles(
  session: Session,
  targets: readonly Target[],
  merges: readonly { capability: string; retires: boolean }[],
): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  const retired = new Set(merges.flatMap(({ capability, retires }) => (retires ? capability : [])));
  const owners = new Map<string, string>();
  const absent: string[] = [];
  for (const { capability, delta } of targets) {
    const file = specPath(session, capability);
    const real = await attempt(() => session.files.realPath(file));
    // Reading the spec has reported a link that leaves the project.
    if (!real.ok) continue;
    if (!(await session.files.kind(file))) absent.push(file);
    const other = owners.get(real.value);
    owners.set(real.value, capability);
    if (other !== undefined) {
      const place = { file: delta.file, fix: 'Join the two deltas, or replace the link with a copy.' };
      found.push(error('capability-clash', `"${other}" and "${capability}" are one spec, through a link.`, place));
    }
    if (retired.has(capability) && real.value !== `${await specsRoot(session)}/${capability}${SPEC_FILE}`) {
      const place = { file, fix: 'Replace the link with a copy of the spec, or delete the link yourself.' };
      found.push(error('retire-through-link', `Retiring "${capability}" would delete ${real.value}.`, place));
    }
  }
  return [...found, ...(await hiddenSpecs(session, absent))];
}

const specsRoot = (session: Session): Promise<string> => session.files.realPath(session.specsFolder);

/** Git counts a file that a sparse checkout hides as part of the working tree, and a deleted one as gone. */
async function hiddenSpecs(session: Session, absent: readonly string[]): Promise<Diagnostic[]> {
  const { fs } = session.env;
  // Most checkouts are plainly whole, which saves asking git.
  if (
    absent.length === 0 ||
    ((await fs.stat('.git'))?.kind === 'directory' && !(await fs.stat('.git/info/sparse-checkout')))
  )
    return [];
  const repo = await repositoryWithHead(session);
  if (!repo) return [];
  const { git, head } = repo;
  const committed = await askGit(() => git.readAt(absent.map((path) => ({ commit: head, path }))));
  if (committed.ok && committed.value.every((text) => text === null)) return [];
  const tree = await session.once('tree with hidden files', () => askGit(() => git.workingTree()));
  if (!tree.ok) return tree.diagnostics;
  return absent
    .filter((file) => tree.value.has(file))
    .map((file) =>
      error('spec-hidden', 'Git tracks this spec, but the sparse checkout leaves it out.', {
        file,
        fix: `In the project's folder, run "git sparse-checkout add ${session.specsFolder}".`,
      }),
    );
}
