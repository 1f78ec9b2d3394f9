// Finds the checks that a change has taken out of config.yaml, or given another command there.

import { isRecord } from '../base/json.ts';
import { orRefuse } from '../base/result.ts';
import { clip } from '../base/text.ts';
import { parseYaml } from '../base/yaml.ts';
import type { ChangeWithState } from '../changes/load-state.ts';
import { alteredByChange, readBaseline, readStart } from '../changes/work/baseline.ts';
import { configOf } from '../config/read-config.ts';
import { askGit } from '../store/repository.ts';
import type { Session } from '../store/session.ts';
import type { AlteredCheck } from './altered-checks.ts';
import { commandsIn } from './rules/command-parts.ts';

export async function droppedChecks(session: Session, change: ChangeWithState): Promise<AlteredCheck[]> {
  const now = commandsIn((await configOf(session)).checks);
  const start = await readStart(session, change.folder);
  const hadNone = start ? !start.checks?.length : (await configOf(session)).checks === undefined;
  // Looking further back would run git at every archive of a project with no checks.
  if (hadNone && now.size === 0) return [];
  const baseline = await readBaseline(session, change);
  if (!baseline) return [];
  const files = ['yaml', 'yml'].map((ending) => `${session.env.dir}/config.${ending}`);
  const commandsAt = async (commit: string): Promise<{ file: string; commands: Map<string, string> }> => {
    const texts = await baseline.git.readAt(files.map((path) => ({ commit, path })));
    const at = Math.max(
      0,
      texts.findIndex((text) => text !== null),
    );
    const parsed = parseYaml(texts[at] ?? '', files[at]);
    const data = parsed.ok && isRecord(parsed.value.data) ? parsed.value.data : {};
    return { file: files[at] as string, commands: commandsIn(data.checks) };
  };
  const presenceIn = (commands: Map<string, string>) => (command: string) =>
    [...commands.values()].includes(command) ? command : null;
  const compare = async (): Promise<AlteredCheck[]> => {
    const { file, commands } = await commandsAt(baseline.commit);
    const keys = [...commands.values()].filter((command) => presenceIn(now)(command) === null);
    if (keys.length === 0) return [];
    const at = async (commit: string) => presenceIn((await commandsAt(commit)).commands);
    const dropped = await alteredByChange(session, change, baseline, { keys, now: presenceIn(now), at });
    return [...commands].flatMap(([check, command]) => {
      const shown = now.has(check) ? `\`${clip(now.get(check) as string, 300)}\`` : 'gone';
      const what = `Its command in ${file} was \`${clip(command, 300)}\`, and is now ${shown}`;
      const key = session.env.sha256(JSON.stringify([command, now.get(check)])).slice(0, 16);
      return dropped.includes(command) ? { check, file, what, key } : [];
    });
  };
  return orRefuse(await askGit(compare));
}
