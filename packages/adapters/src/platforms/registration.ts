// The settings that register the hooks and the MCP server with a platform.

import { defined, dirname } from '@specrail/core/internal';
import { codecs, deniesByExitCode, TIMEOUT_SECONDS } from '../hooks/codecs.ts';
import { KEEP_EXIT_CODE } from '../hooks/command-line.ts';
import { BIN, PLUGIN } from '../hooks/installed.ts';
import type { HookEvent } from '../hooks/payload.ts';
import type { RenderedFile, RenderedSettings, Setting } from './output.ts';
import type { HookFormat, McpFormat, Syntax } from './platform.ts';

const SERVER_NAME = 'specrail';

/** Outside a project the search for the server ends with no file, and Node would print only a stack trace. */
const SAY_WHY =
  "console.error(require('fs').existsSync(f)?'specrail: '+e:'specrail: no install at or above '+process.cwd()+'. Start the agent in the project, or call install there.');process.exit(2)";

/**
 * The start of a script for `node -e`, which sets `f` to the nearest such program above the working folder. The scripts
 * have no character that sh, cmd or PowerShell treats specially inside double quotes. Codex withdraws its approval
 * of a hook when its script changes.
 */
const findScript = (program: string, variable?: string): string =>
  `for(var p=require('path'),d=${variable ? `process.env.${variable}||` : ''}process.cwd(),f;require('fs').existsSync(f=p.join(d,'${BIN}/${program}'))===false&&d>(d=p.dirname(d)););`;

/** A program that is missing or damaged would exit with 1, and most clients then let the write through. */
const RUN_OR_DENY = 'try{require(f)}catch(e){console.error(f,String(e));process.exit(2)}';

const joining = (paths: string[], syntax: Syntax, entries: Setting[]): RenderedSettings[] =>
  paths.map((path) => ({ path, syntax, entries, joinsOnly: true }));

export function mcpSettings({
  file,
  syntax = 'json',
  key = 'mcpServers',
  layout,
  fields,
  root,
  hiddenBy = [],
}: McpFormat): RenderedSettings[] {
  const args = root
    ? [`${root}/${BIN}/server.cjs`]
    : ['-e', `${findScript('server.cjs')}try{require(f)}catch(e){${SAY_WHY}}`];
  const value = { ...fields, ...(layout === 'argv' ? { command: ['node', ...args] } : { command: 'node', args }) };
  const entry: Setting =
    layout === 'listed'
      ? { keys: [key], value: { name: SERVER_NAME, ...value }, marker: SERVER_NAME }
      : { keys: [key, SERVER_NAME], value };
  return [{ path: file, syntax, entries: [entry] }, ...joining(hiddenBy, syntax, [entry])];
}

/** `command` is for any shell. The guard's must end with 2 whenever it fails, also when its program is missing. */
function commandsOf({ codec, startsInRoot, rootVariable, powershell }: HookFormat, event: HookEvent) {
  const direct = `node ${BIN}/hook.cjs ${codec} ${event}`;
  const found = (run: string): string => `node -e "${findScript('hook.cjs', rootVariable)}${run}" ${codec} ${event}`;
  if (event !== 'tool') return { command: startsInRoot ? direct : found('require(f)') };
  if (powershell) return { command: found(RUN_OR_DENY), [powershell]: `${direct}; if (-not $?) { exit 2 }` };
  return { command: found(RUN_OR_DENY) + (deniesByExitCode(codecs[codec]) ? KEEP_EXIT_CODE : '') };
}

export function hookSettings(format: HookFormat): RenderedSettings[] {
  const { file, base, hiddenBy = [] } = format;
  return [
    defined({ path: file, syntax: 'json', base, entries: hookEntries(format) }),
    ...joining(hiddenBy, 'json', hookEntries({ ...format, bare: true })),
  ];
}

function hookEntries(format: HookFormat): Setting[] {
  const { codec, timeout, layout } = format;
  return Object.entries(codecs[codec].events).map(([given, { name, matcher }]): Setting => {
    const event = given as HookEvent;
    const { command, ...byShell } = commandsOf(format, event);
    const limit = timeout && { [timeout.key]: TIMEOUT_SECONDS[event] * timeout.perSecond };
    const fields = { ...byShell, ...format.fields, ...limit, ...(event === 'tool' && format.guardFields) };
    const wrapper = format.bare ? [] : ['hooks'];
    if (layout === 'listed') {
      const value = {
        name: `specrail-${event}`,
        trigger: name,
        matcher,
        action: { type: 'command', command },
        ...fields,
      };
      return { keys: wrapper, value: defined(value), marker: command };
    }
    const value =
      layout === 'flat'
        ? { matcher, command, ...fields }
        : { matcher, hooks: [{ type: 'command', command, ...fields }] };
    return { keys: [...wrapper, name], value: defined(value), marker: command };
  });
}

/** Whether a file's text is that of a `pluginFile`. */
export const loadsPlugin = (text: string): boolean => text.includes(`${BIN}/${PLUGIN}`);

export function pluginFile({ file }: HookFormat): RenderedFile {
  const toRoot = dirname(file).replace(/[^/]+/g, '..') || '.';
  return { path: file, text: `export { Specrail } from '${toRoot}/${BIN}/${PLUGIN}';\n` };
}
