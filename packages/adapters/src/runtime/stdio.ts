// Standard input and output for the installed programs.

import fs from 'node:fs';
import { stripBom } from '@specrail/core/internal';

const DEADLINE_MS = 5000;

/** One JSON value from standard input, which need not be closed. A read of the descriptor could have no deadline. */
export function readJson(): Promise<unknown> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(() => reject(new Error('standard input sent no JSON in time')), DEADLINE_MS);
    const parse = (onFault?: typeof reject): void => {
      try {
        resolve(JSON.parse(stripBom(Buffer.concat(chunks).toString())));
        clearTimeout(deadline);
      } catch (thrown) {
        onFault?.(thrown);
      }
    };
    process.stdin.on('error', reject).on('end', () => parse(reject));
    process.stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      deadline.refresh();
      if (chunk.subarray(-16).toString().trimEnd().endsWith('}')) parse();
    });
  });
}

/** Node's output streams take long to load, so this uses the descriptor. */
export function writeAll(descriptor: number, text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(fs.writeSync(descriptor, rest));
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code !== 'EAGAIN') throw thrown;
    }
  }
}

/** Standard output carries the program's answer, so what the user's code logs must go elsewhere. */
export function sendConsoleToStderr(): void {
  Object.assign(console, new console.Console(process.stderr));
}
