// Finds the tests that an edit of the source takes from the specs' scenarios, with no run to ask.

import type { Diagnostic } from '../base/result.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import type { Session } from '../store/session.ts';
import { allScenarios } from './read-scenarios.ts';
import { type Link, linkKey, scenarioFinder } from './rules/links.ts';
import { lostNotes } from './rules/notes.ts';
import { holdersOf, mayHoldTests } from './rules/test-names.ts';
import { readChangeTests, readLanded } from './stored/logs.ts';
import { readTexts } from './test-files.ts';

/** Some source files that were edited, added or deleted. */
interface SourceEdit {
  paths: readonly string[];
  textsBefore(paths: readonly string[]): Promise<(string | null)[]>;
  /** The active changes that came with the edit. They may remove a scenario, or end a link. */
  changes: readonly ChangeWithState[];
}

/** The archived links whose file held the test's name, where no edited file holds that or the scenario's title now. */
async function linksLeftBehind(session: Session, { paths, textsBefore }: SourceEdit): Promise<Link[]> {
  const edited = new Set(paths);
  const links = (await readLanded(session)).tests.filter(({ file }) => file && edited.has(file[0]));
  if (links.length === 0) return [];
  const files = [...new Set(links.flatMap(({ file }) => file?.[0] ?? []))];
  const texts = await textsBefore(files);
  const sought = links.map((link) => ({ ...link, title: link.scenario }));
  const before = holdersOf(sought, new Map(files.map((path, i) => [path, texts[i] ?? ''])));
  const now = holdersOf(sought, await readTexts(session, new Set([...files, ...paths.filter(mayHoldTests)])));
  return sought.filter((link) => before.get(link)?.length && !now.get(link)?.length);
}

/** A warning for each such test whose scenario stays. */
export async function deletedTests(session: Session, edit: SourceEdit): Promise<Diagnostic[]> {
  let links = await linksLeftBehind(session, edit);
  for (const change of links.length > 0 ? [undefined, ...edit.changes] : []) {
    const scenarioOf = scenarioFinder(await allScenarios(session, change), (one) => one.was ?? one);
    const own = change ? (await readChangeTests(session, change.folder)).tests : [];
    const ended = new Set(own.filter(({ removed }) => removed).map(linkKey));
    links = links.filter((link) => scenarioOf(link) && !ended.has(linkKey(link)));
  }
  return lostNotes(links.map((link) => ({ ...link, lost: 'gone' })));
}
