// Runs the `git` program.

import { SpecrailError } from '@specrail/core';
import { clip } from '@specrail/core/internal';
import { gitError } from '../git/objects.ts';

export class GitMissing extends SpecrailError {
  constructor() {
    super('io', 'The git program was not found. Install git, and put it on the PATH.');
  }
}

export interface GitReply {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

export interface GitCall {
  input?: string | Buffer;
  /** Settings that overrule the user's, as `name=value`. */
  config?: readonly string[];
}

/** Of git's variables, only these pass. A hook inherits others, such as GIT_DIR, that point at another repository. */
const INHERITED = /^GIT_(?:CONFIG_(?!PARAMETERS)|AUTHOR_|COMMITTER_|EXEC_PATH$|SSH|SSL_|LFS_)/;

function environment(): NodeJS.ProcessEnv {
  const kept: NodeJS.ProcessEnv = {};
  for (const name of Object.keys(process.env))
    if (!name.startsWith('GIT_') || INHERITED.test(name)) kept[name] = process.env[name];
  return Object.assign(kept, { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en' });
}

/** Runs git in a folder, with no shell. A failure is a reply. */
export function tryGit(
  folder: string,
  args: readonly string[],
  { input, config = [] }: GitCall = {},
): Promise<GitReply> {
  return new Promise((resolve, reject) => {
    const all = ['-C', folder, ...config.flatMap((setting) => ['-c', setting]), ...args];
    const child = process.getBuiltinModule('node:child_process').spawn('git', all, {
      env: environment(),
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.on('error', (error: NodeJS.ErrnoException) => reject(error.code === 'ENOENT' ? new GitMissing() : error));
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('close', (status) =>
      resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() }),
    );
    // When git stops reading early, its status says why.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

const failure = (args: readonly string[], { stderr }: GitReply): SpecrailError =>
  gitError(`git ${args.find((arg) => arg[0] !== '-')} failed: ${clip(stderr, 2000)}`);

/** Git's output. Throws when it fails. */
export async function runGit(folder: string, args: readonly string[], call?: GitCall): Promise<Buffer> {
  const reply = await tryGit(folder, args, call);
  if (reply.status !== 0) throw failure(args, reply);
  return reply.stdout;
}

/** Git's one-line answer, or null for status 1, by which it says "no" or "there is none". */
export async function gitAnswer(folder: string, args: readonly string[], call?: GitCall): Promise<string | null> {
  const reply = await tryGit(folder, args, call);
  if (reply.status !== 0 && reply.status !== 1) throw failure(args, reply);
  return reply.status === 0 ? reply.stdout.toString().replace(/\n$/, '') : null;
}

/** Makes a command read stored objects as they are, and take paths as plain names. */
export const PLAINLY = ['--no-replace-objects', '--literal-pathspecs'] as const;

/** The fields of output in which each ends with a zero byte. */
export const zeroFields = (output: Buffer, encoding: BufferEncoding = 'utf8'): string[] =>
  output.toString(encoding).split('\0').slice(0, -1);
