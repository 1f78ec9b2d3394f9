// Decides, from what a project's files hold, whether each platform's hooks would fire.

import type { Diagnostic } from '@specrail/core';
import { isRecord, pathText, quoteAll } from '@specrail/core/internal';
import type { Setting } from '../../platforms/output.ts';
import { info, warning } from '../codes.ts';
import { isSame, valueAt } from '../editor.ts';
import { holds, ownPart } from '../settings.ts';
import { READS_COMMENTS, SWITCHES, type Switch } from './switches.ts';

/**
 * `ready`: nothing in the project's files stops the hooks. `broken`: at least one would not run, or could not do its
 * work. `unknown`: a file cannot be read, or holds what we did not write. `none`: the platform was given no hooks.
 */
export type HookStatus = 'ready' | 'broken' | 'unknown' | 'none';

/** What `checkInstall` found for one platform. */
export interface PlatformCheck {
  /** The platform's id. */
  id: string;
  /** The name that people know it by. */
  name: string;
  /** Whether the hooks would fire in this checkout: `ready`, `broken`, `unknown` or `none`. */
  hooks: HookStatus;
  /** Whether git would give another clone every file that the hooks need. It is null with no repository, or no hooks. */
  reachesClones: boolean | null;
  /** What is wrong, each with its fix. */
  problems: Diagnostic[];
  /** What the project's files cannot show, and a person must see to. */
  unknown: string[];
}

/** A problem, and what it means for the hooks. */
export interface HookProblem {
  makes?: 'broken' | 'unknown';
  problem: Diagnostic;
}

export interface ParsedSettings {
  isThere: boolean;
  data?: unknown;
  fault?: string;
  hasComments?: boolean;
}

/** Our hooks in one settings file: as this version writes them, and as they were last written. */
interface Registration {
  file: string;
  wanted: Setting[];
  written: Setting[];
}

export interface PlatformFacts {
  id: string;
  name: string;
  todo: readonly string[];
  registrations: Registration[];
  /** The files that are hooks as a whole. */
  plugins: { file: string; state: 'ours' | 'edited' | 'missing' }[];
  settings: ReadonlyMap<string, ParsedSettings>;
  /** What is wrong with the programs and their rules, which all platforms share. */
  shared: HookProblem[];
  /** Of the files that register the hooks, and of those that they run. Null where git cannot say. */
  ignored: { own: string[]; shared: string[] } | null;
}

export const UPDATE = 'Call update.';
const OVERWRITE = 'Call update with "overwrite: true" to put ours back.';

export const filesWithSwitches = (id: string): string[] => switchesOf(id).flatMap(({ files }) => files);
const switchesOf = (id: string): Switch[] => (Object.hasOwn(SWITCHES, id) && SWITCHES[id]) || [];

export function judgePlatform(facts: PlatformFacts): PlatformCheck {
  const { id, name, registrations, plugins, ignored } = facts;
  if (registrations.length + plugins.length === 0)
    return { id, name, hooks: 'none', reachesClones: null, problems: [], unknown: [] };
  const found = [
    ...facts.shared,
    ...unreadable(facts),
    ...registrations.flatMap((one) => unregistered(one, facts)),
    ...plugins.flatMap(({ file, state }) => (state === 'ours' ? [] : notOurs(name, 'plugin', file, state))),
    ...switchesOf(id).flatMap((one) => switchedOff(one, facts)),
    ...leftOutOfGit(facts),
  ];
  const hooks = (['broken', 'unknown'] as const).find((status) => found.some(({ makes }) => makes === status));
  const unknown = [
    'Whether Node is on the PATH that the client has.',
    `Whether settings outside the project, the user's or an administrator's, switch hooks off.`,
    ...(switchesOf(id).length > 0 ? [] : ['Whether the client has a project setting that switches hooks off.']),
    ...facts.todo.map((step) => `Whether this was done: ${step}`),
  ];
  // A file that is not here reaches nobody.
  const isWhole =
    plugins.every(({ state }) => state !== 'missing') &&
    registrations.every(({ file }) => facts.settings.get(file)?.isThere);
  const reachesClones = ignored && isWhole && ignored.own.length + ignored.shared.length === 0;
  return {
    id,
    name,
    hooks: hooks ?? 'ready',
    reachesClones,
    problems: found.map(({ problem }) => problem),
    unknown,
  };
}

function unreadable({ id, name, settings, registrations }: PlatformFacts): HookProblem[] {
  return [...settings].flatMap(([file, { fault, hasComments }]): HookProblem[] => {
    const isStrict = !READS_COMMENTS.includes(id) && registrations.some((one) => one.file === file);
    if (!fault && !(hasComments && isStrict)) return [];
    const [why, fix] = fault
      ? [fault, 'Correct the file, then call update.']
      : [
          'This file has comments, which not every client reads.',
          'Take the comments out, or try a write that must be denied.',
        ];
    const problem = info('hooks-unknown', `${why} It is not known whether ${name} runs the hooks.`, { file, fix });
    return [{ makes: 'unknown', problem }];
  });
}

function notOurs(name: string, what: string, file: string, state: 'edited' | 'missing'): HookProblem {
  if (state === 'missing')
    return { makes: 'broken', problem: warning('hooks-off', `${name} lacks our ${what}.`, { file, fix: UPDATE }) };
  const message = `Our ${what} for ${name} was edited by hand, so it is not known whether it runs.`;
  return { makes: 'unknown', problem: info('hooks-unknown', message, { file, fix: OVERWRITE }) };
}

function unregistered({ file, wanted, written }: Registration, { name, settings }: PlatformFacts): HookProblem[] {
  const { data, fault } = settings.get(file) ?? {};
  if (fault) return [];
  // The last two words of a command name the client and the event, in every release.
  const jobOf = ({ marker = '' }: Setting): string | undefined => /\S+ (?:start|tool|subagent-\w+)\b/.exec(marker)?.[0];
  const byState = { missing: new Set<string>(), edited: new Set<string>() };
  for (const goal of wanted) {
    const forms = [goal, ...written.filter((old) => jobOf(old) === jobOf(goal))];
    const found = forms.flatMap(({ keys, marker = '', value }) => {
      const list = valueAt(data, keys);
      const items = Array.isArray(list) ? list.filter((item) => holds(item, marker)) : [];
      return items.map((item) => isSame(ownPart(item, marker).value, value));
    });
    if (!found.includes(true)) byState[found.length > 0 ? 'edited' : 'missing'].add(pathText(goal.keys));
  }
  return (['missing', 'edited'] as const).flatMap((state) =>
    byState[state].size > 0 ? notOurs(name, `hook in ${quoteAll(byState[state])}`, file, state) : [],
  );
}

function switchedOff(one: Switch, { name, settings, registrations }: PlatformFacts): HookProblem[] {
  const keys = 'keys' in one ? one.keys : [];
  const file = one.files.find((path) => valueAt(settings.get(path)?.data, keys) !== undefined);
  if (file === undefined) return [];
  const value = valueAt(settings.get(file)?.data, keys);
  const off = (cause: string, fix: string): HookProblem[] => {
    const message = `${name} does not run our hooks${one.only ? ` in ${one.only}` : ''}, since ${cause}.`;
    return [{ makes: 'broken', problem: warning('hooks-off', message, { file, fix }) }];
  };
  const hooks = registrations.flatMap(({ wanted, written }) => [...wanted, ...written]);
  const isOursIn = (list: unknown): boolean => hooks.some(({ marker }) => marker !== undefined && holds(list, marker));
  const [setting, top] = [`"${keys.join('.')}"`, isRecord(value) ? value : {}];
  switch (one.kind) {
    case 'flag':
      return value === one.off ? off(`${setting} is ${value}`, `Remove ${setting}, or set it to ${!value}.`) : [];
    case 'list':
      return isOursIn(value) ? off(`${setting} lists them`, `Take specrail's commands out of ${setting}.`) : [];
    case 'keys': {
      const others = Object.keys(top).filter((key) => !one.allowed.includes(key));
      return others.length > 0 ? off(`it drops a file that has ${quoteAll(others)}`, 'Remove that from the file.') : [];
    }
    case 'events': {
      const events = new Set(hooks.flatMap((hook) => hook.keys.slice(-1)));
      const hidden = [...events].filter((event) => Array.isArray(top[event]) && !isOursIn(top[event]));
      const fix = 'Call update. If that does not mend it, copy our hooks for those events into this file.';
      return hidden.length > 0 ? off(`this file's ${quoteAll(hidden)} takes their place`, fix) : [];
    }
  }
}

function leftOutOfGit({ name, ignored }: PlatformFacts): HookProblem[] {
  const [file] = [...(ignored?.own ?? []), ...(ignored?.shared ?? [])];
  if (!ignored || file === undefined) return [];
  const { own, shared } = ignored;
  const fix = `"git check-ignore -v ${file}" names the rule. Remove it, or use "git add -f" on what holds no secret.`;
  // To ignore both is how one person installs for themselves.
  const report = own.length > 0 && shared.length > 0 ? info : warning;
  const message =
    own.length > 0
      ? `Git ignores ${quoteAll(own)}, so in another clone ${name} runs no hooks from there.`
      : `Git ignores ${quoteAll(shared)}, so in another clone the hooks fail, and may block every write.`;
  return [{ problem: report('install-ignored', message, { file, fix }) }];
}
