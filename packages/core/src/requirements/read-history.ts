// Asks git for the earlier versions of specs and deltas.

import { limits } from '../base/limits.ts';
import { entryOf } from '../base/memo.ts';
import { warning } from '../base/report.ts';
import type { Diagnostic } from '../base/result.ts';
import { toLf } from '../base/text.ts';
import { askGit, repository } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { Target } from './read-deltas.ts';
import { specPath } from './read-specs.ts';
import type { Dialect } from './rules/grammar/dialect.ts';
import type { SpecPast } from './rules/merge/history.ts';

export interface SpecHistories {
  /** Has no entry for a delta whose spec has only ever had its present text. */
  of: Map<Target, SpecPast>;
  /** What limits or prevents the answer, for each delta that needed one. */
  caveats(target: Target): Diagnostic[];
}

const needsBase = ({ delta }: Target): boolean => delta.operations.some(({ from }) => from !== null);

/** Asks git about any number of deltas at once. */
export async function readSpecHistories(session: Session, all: readonly Target[]): Promise<SpecHistories> {
  const of = new Map<Target, SpecPast>();
  const parsed = new Map<Dialect, SpecPast['parsed']>();
  const targets = all.filter(needsBase);
  const found = targets.length > 0 ? await repository(session) : undefined;
  const repo = found?.ok ? found.value : null;
  const asked = await askGit(async () => {
    if (!repo?.head) return;
    const pathOf = ({ capability }: Target): string => specPath(session, capability);
    const specs = await repo.git.history([...new Set(targets.map(pathOf))], limits.historyVersions);
    for (const target of targets) {
      const versions = specs.get(pathOf(target))?.map(({ text }) => text) ?? [];
      const current = (await session.files.text(pathOf(target)).catch(() => null)) ?? '';
      if (versions.some((text) => text !== current && toLf(text) !== toLf(current)))
        of.set(target, { versions, drafts: [], parsed: entryOf(parsed, target.delta.dialect, () => new Map()) });
    }
    if (of.size === 0) return;
    const drafts = await repo.git.history(
      Array.from(of.keys(), ({ delta }) => delta.file as string),
      limits.historyVersions,
    );
    const wanted = [...of].flatMap(([target, past]) =>
      (drafts.get(target.delta.file as string) ?? []).map((draft) => ({ ...draft, past, path: pathOf(target) })),
    );
    const seen = await repo.git.readAt(wanted.map(({ commit, path }) => ({ commit, path })));
    for (const [i, { past, text }] of wanted.entries()) past.drafts.push({ delta: text, spec: seen[i] ?? null });
  });
  const failures = [...(found?.diagnostics ?? []), ...asked.diagnostics];
  const shallow = 'The clone is shallow, so an older version that this delta was copied from may be out of reach.';
  return {
    of,
    caveats(target) {
      const { file } = target.delta;
      if (!needsBase(target)) return [];
      return repo?.shallow
        ? [...failures, warning('history-shallow', shallow, { file, fix: 'Run "git fetch --unshallow".' })]
        : failures;
    },
  };
}
