// Reads the package manifests, and plans what the conventions should say of them.

import { join } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { orRefuse, pushAll, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import type { Plan } from '../store/plan.ts';
import { leniently, type Session } from '../store/session.ts';
import { conventionsFolder } from './read-conventions.ts';
import {
  type FactDifference,
  factDifferences,
  factsOf,
  isPackageManifest,
  type ProjectFact,
  withDifferences,
} from './rules/stack-facts.ts';

/** What the package manifests say, against what the conventions record. */
export interface Discovery {
  facts: ProjectFact[];
  /** Where the facts are recorded. */
  file: string;
  /** What the plan changes there. */
  differences: FactDifference[];
  plan: Plan;
}

const MOST_DEPTH = 3;
// Manifests in these describe other people's code, or samples.
const PASSED_OVER =
  /^(?:node_modules|vendor|third[-_]party|venv|site-packages|dist|build|out|target|tests?|__tests__|(?:__)?fixtures(?:__)?|examples?)$/i;

async function manifestsIn(session: Session, folder: string, depth: number): Promise<string[]> {
  const entries = await session.files.list(folder);
  const found = entries
    .filter(({ name, kind }) => kind !== 'directory' && isPackageManifest(name))
    .map(({ name }) => join(folder, name));
  for (const name of depth < MOST_DEPTH ? await session.files.folders(folder) : []) {
    const inner = join(folder, name);
    if (!PASSED_OVER.test(name) && inner !== session.env.dir)
      pushAll(found, await manifestsIn(session, inner, depth + 1));
  }
  return found;
}

export async function discover(session: Session, only?: string[]): Promise<Discovery> {
  const { parse } = await import('@decimalturn/toml-patch');
  const parseToml = (text: string): unknown => {
    try {
      return parse(text);
    } catch {
      return undefined;
    }
  };
  const facts: ProjectFact[] = [];
  const unread = new Set<string>();
  for (const manifest of await manifestsIn(session, '', 0)) {
    const found = await leniently(session, async () =>
      orRefuse(factsOf(manifest, (await session.files.text(manifest)) ?? '', parseToml)),
    );
    if (found) pushAll(facts, found);
    else unread.add(manifest);
  }
  const file = `${await conventionsFolder(session)}/guides/stack.md`;
  const recorded = (await session.files.text(file)) ?? '# Stack\n\n';
  const all = factDifferences(recorded, facts, unread);
  const entries = new Set(all.map(({ entry }) => entry));
  const unknown = only?.find((entry) => !entries.has(entry));
  if (unknown !== undefined)
    refuse(
      error('convention-unknown', `There is no difference "${unknown}".`, { file, fix: suggest(unknown, entries) }),
    );
  const chosen = new Set(only ?? entries);
  const differences = all.filter(({ entry }) => chosen.has(entry));
  if (differences.length > 0) await session.files.write(file, withDifferences(recorded, differences));
  return { facts, file, differences, plan: session.toPlan() };
}
