// For tests: real repositories in temporary folders.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export interface Scratch {
  folder: string;
  /** Runs git in the folder, and gives its output without the last line end. */
  git(...args: string[]): string;
  put(files: Record<string, string | Uint8Array | null>): void;
  commit(message?: string): string;
}

/** A folder that lasts for one test, as does whatever is put beside it. */
export function scratchFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  fs.mkdirSync(path.join(folder, 'project'));
  return path.join(folder, 'project');
}

let seconds = 1_700_000_000;

export function scratchAt(folder: string): Scratch {
  fs.mkdirSync(folder, { recursive: true });
  const git = (...args: string[]): string => {
    const env = { ...process.env, GIT_COMMITTER_DATE: `${++seconds} +0000` };
    const options = { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity } as const;
    return execFileSync('git', args, options).replace(/\n$/, '');
  };
  return {
    folder,
    git,
    put(files) {
      for (const [name, content] of Object.entries(files)) {
        const file = path.join(folder, name);
        fs.mkdirSync(path.dirname(file), { recursive: true });
        if (content === null) fs.rmSync(file, { recursive: true });
        else fs.writeFileSync(file, content);
      }
    },
    commit(message = 'Edit') {
      git('add', '--all');
      git('commit', '--quiet', '--allow-empty', '--message', message);
      return git('rev-parse', 'HEAD');
    },
  };
}

/** A repository on the branch `main`, with one commit when files are given. */
export function scratchRepository(files?: Record<string, string | Uint8Array>): Scratch {
  const repo = scratchAt(scratchFolder());
  repo.git('init', '--quiet', '--initial-branch=main');
  if (files) {
    repo.put(files);
    repo.commit('Start');
  }
  return repo;
}
