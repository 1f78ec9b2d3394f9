// Finds the checks that a change has taken out of config.yaml, or given another command or report there.

import { isRecord } from '../base/json.ts';
import { orRefuse } from '../base/result.ts';
import { clip } from '../base/text.ts';
import { parseYaml } from '../base/yaml/parse.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { alteredByChange, readBaseline, readStart } from '../changes/work/baseline.ts';
import { configOf } from '../config/read-config.ts';
import { askGit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { AlteredCheck } from './altered-checks.ts';
import { commandsIn } from './rules/command-parts.ts';

/** A check's command, its reports, or a path by which the source is widened. Each counts wherever it stands, so that renaming a check alters nothing. */
interface Setting {
  check: string;
  part: 'command' | 'report' | 'source';
  text: string;
}

const idOf = ({ part, text }: Setting): string => ({ command: text, report: `\n${text}`, source: `\n\n${text}` })[part];

const settingsIn = ({
  checks,
  reports,
  source,
}: {
  checks?: unknown;
  reports?: unknown;
  source?: unknown;
}): Setting[] => [
  ...Array.from(commandsIn(checks), ([check, text]): Setting => ({ check, part: 'command', text })),
  ...Array.from(commandsIn(reports), ([check, text]): Setting => ({ check, part: 'report', text })),
  // It holds for all checks, and one question about it is enough.
  ...[...commandsIn(checks).keys()]
    .slice(0, 1)
    .flatMap((check) => Array.from(commandsIn(source).values(), (text): Setting => ({ check, part: 'source', text }))),
];

const presenceIn = (settings: readonly Setting[]) => (id: string) =>
  settings.some((one) => idOf(one) === id) ? id : null;

function dropped({ env }: Session, was: Setting, now: readonly Setting[], file: string): AlteredCheck {
  const { check, part, text } = was;
  const next = now.find((one) => part !== 'source' && one.check === check && one.part === part)?.text;
  const shown = next === undefined ? 'gone' : `\`${clip(next, 300)}\``;
  const what = `Its ${part} in ${file} was \`${clip(text, 300)}\`, and is now ${shown}`;
  return { check, file, what, key: env.sha256(JSON.stringify([idOf(was), next])).slice(0, 16) };
}

export async function droppedChecks(session: Session, change: ChangeWithState): Promise<AlteredCheck[]> {
  const config = await configOf(session);
  const now = settingsIn(config);
  const start = await readStart(session, change.folder);
  const hadNone = start ? !start.checks?.length : config.checks === undefined;
  // Looking further back would run git at every archive of a project with no checks.
  if (hadNone && now.length === 0) return [];
  const baseline = await readBaseline(session, change);
  const files = ['yaml', 'yml'].map((ending) => `${session.env.dir}/config.${ending}`);
  // No commit shows the reports of a project that has just been set up. Mending their path is part of that.
  const noted = config.reports ? [] : settingsIn({ reports: start?.reports });
  if (!baseline) return noted.map((was) => dropped(session, was, now, files[0] as string));
  const settingsAt = async (commit: string): Promise<{ file: string; settings: Setting[] }> => {
    const texts = await baseline.git.readAt(files.map((path) => ({ commit, path })));
    const at = Math.max(
      0,
      texts.findIndex((text) => text !== null),
    );
    const parsed = parseYaml(texts[at] ?? '', files[at]);
    const data = parsed.ok && isRecord(parsed.value.data) ? parsed.value.data : {};
    return { file: files[at] as string, settings: settingsIn(data) };
  };
  const compare = async (): Promise<AlteredCheck[]> => {
    const { file, settings } = await settingsAt(baseline.commit);
    const keys = settings.map(idOf).filter((id) => presenceIn(now)(id) === null);
    const at = async (commit: string) => presenceIn((await settingsAt(commit)).settings);
    const ids =
      keys.length > 0 ? await alteredByChange(session, change, baseline, { keys, now: presenceIn(now), at }) : [];
    const uncommitted = settings.some(({ part }) => part === 'report') ? [] : noted;
    return [...settings.filter((was) => ids.includes(idOf(was))), ...uncommitted].map((was) =>
      dropped(session, was, now, file),
    );
  };
  return orRefuse(await askGit(compare));
}
