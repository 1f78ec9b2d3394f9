// Calls one QA service, over HTTP or as a command.

import { projectPath } from '../base/paths.ts';
import { error } from '../base/report.ts';
import { catchRefusal, fail, type Result, refuse } from '../base/result.ts';
import { decode } from '../base/text.ts';
import { COMMAND_TIMEOUT_MS, shownOutput } from '../ports/runner.ts';
import type { Environment } from '../store/environment.ts';
import { Reader } from '../store/reader.ts';
import { MOST_REPLY_BYTES, type QaService } from './rules/qa-settings.ts';
import { parseReply, type Reply } from './rules/reply.ts';

type Of<Type> = Extract<QaService, { type: Type }>;

/** What a service is called with. */
export interface QaCall {
  change: string;
  /** The body of a managed service's request. */
  request(service: string): string;
  signal?: AbortSignal;
}

const timedOut = ({ name, timeout_ms = COMMAND_TIMEOUT_MS }: QaService): never =>
  refuse(
    error('qa-timeout', `"${name}" did not finish in ${timeout_ms} ms.`, {
      fix: 'Run QA again, or ask the user to raise "timeout_ms".',
    }),
  );

const failed = ({ name }: QaService, why: string): never =>
  refuse(error('qa-call-failed', `"${name}" failed: ${why}`.trim(), { fix: 'Mend the cause, and run QA again.' }));

const lacksPort = ({ name }: QaService, port: string): never =>
  refuse(
    error('qa-unconfigured', `"${name}" needs the project's "${port}" port.`, { fix: `Pass the "${port}" option.` }),
  );

async function callManaged(
  { http }: Environment,
  service: Of<'managed'>,
  { request, signal }: QaCall,
): Promise<Result<Reply>> {
  const options = { timeoutMs: service.timeout_ms ?? COMMAND_TIMEOUT_MS, maxBytes: MOST_REPLY_BYTES, signal };
  const outcome = await (http ?? lacksPort(service, 'http'))(service.endpoint, request(service.name), options);
  if ('failure' in outcome) return outcome.timedOut ? timedOut(service) : failed(service, `${outcome.failure}.`);
  if (outcome.status !== 200 && outcome.status !== 201) failed(service, `HTTP status ${outcome.status}.`);
  return parseReply(decode(outcome.body) ?? '', service.name);
}

async function callAutonomous(
  { run, fs }: Environment,
  service: Of<'autonomous'>,
  { change, signal }: QaCall,
): Promise<Result<Reply>> {
  const filled = (text: string): string => text.split('{task}').join(change);
  if (service.command.includes('{task}') && !/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u.test(change))
    failed(service, `the id "${change}" is not safe in a shell command. Rename the change.`);
  const file = projectPath(filled(service.output));
  const writtenAt = async (): Promise<number | undefined> =>
    (await fs.stat(await new Reader(fs).realPath(file)))?.modified;
  const before = await writtenAt();
  const options = { timeoutMs: service.timeout_ms ?? COMMAND_TIMEOUT_MS, signal };
  const outcome = await (run ?? lacksPort(service, 'run'))(filled(service.command), options);
  const tail = shownOutput(outcome, 2000);
  if (outcome.timedOut) timedOut(service);
  if (outcome.exitCode === null) failed(service, `its command was stopped.\n${tail}`);
  const text = (await writtenAt()) === before ? null : await new Reader(fs).text(file);
  if (text === null) {
    const message = `"${service.name}" exited with ${outcome.exitCode} and did not write its output.\n${tail}`.trim();
    return fail([error('qa-output-stale', message, { file, fix: 'Have the command write this file on every run.' })]);
  }
  const reply = parseReply(text, service.name, file);
  if (reply.ok && reply.value.issues.length === 0 && outcome.exitCode !== 0)
    failed(service, `it exited with ${outcome.exitCode} but listed no issue.\n${tail}`);
  return reply;
}

/** Calls one service. The caller must not hold the lock. */
export function callService(env: Environment, service: QaService, call: QaCall): Promise<Result<Reply>> {
  return catchRefusal(() =>
    service.type === 'managed' ? callManaged(env, service, call) : callAutonomous(env, service, call),
  );
}
