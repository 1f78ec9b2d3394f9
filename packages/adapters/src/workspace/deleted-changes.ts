// Finds the changes with gates that a branch has worked on and then deleted.

import type { FileTree, Git } from '@specrail/core';
import { goneWithGates, type Session } from '@specrail/core/internal';

/** By the id of each active change, a digest of its files. */
function changesIn(tree: FileTree, folder: string): Map<string, string> {
  const changes = new Map<string, string>();
  for (const [file, version] of tree) {
    const [id = '', inner] = file.startsWith(`${folder}/`) ? file.slice(folder.length + 1).split('/') : [];
    if (inner && id !== 'archive') changes.set(id, `${changes.get(id) ?? ''}${file} ${version}\n`);
  }
  return changes;
}

/** Clearing away a change that the branch only inherited is no way round a gate, unless the workspace is named for it. */
export async function deletedChanges(
  session: Session,
  git: Git,
  { name, head, base }: { name: string; head: string; base: string },
): Promise<{ id: string; commit: string }[]> {
  const at = (commit: string | null): Promise<Map<string, string>> =>
    session.once(`changes at ${commit}`, async () =>
      changesIn(commit ? await git.tree(commit) : new Map(), session.changesFolder),
    );
  const fork = await git.mergeBase(base, head);
  const settled = new Set((await at(head)).keys());
  const found: { id: string; commit: string }[] = [];
  for (const commit of [...(await git.commits(base, head)).map(({ id }) => id), ...(fork ? [fork] : [])]) {
    const gone = [...(await at(commit))].filter(([id]) => !settled.has(id));
    const inherited = gone.length > 0 ? await at(await git.mergeBase(base, commit)) : undefined;
    for (const [id, files] of gone) {
      if (id !== name && inherited?.get(id) === files) continue;
      settled.add(id);
      if (await goneWithGates(session, id, async (path) => (await git.readAt([{ commit, path }]))[0] ?? null))
        found.push({ id, commit });
    }
  }
  return found;
}
