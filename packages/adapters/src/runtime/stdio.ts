import fs from 'node:fs';
import { stripBom } from '@specrail/core/internal';

// Node's streams take longer to load than a write decision, so these use the descriptors where they can.

const DEADLINE_MS = 5000;
const mustWait = (thrown: unknown): boolean => (thrown as NodeJS.ErrnoException).code === 'EAGAIN';

/** One JSON value from standard input, which need not be closed. `mayStall` puts a deadline on a silent sender. */
export async function readJson(mayStall = false): Promise<unknown> {
  const chunks: Buffer[] = [];
  const parse = (): unknown => JSON.parse(stripBom(Buffer.concat(chunks).toString()));
  const add = (chunk: Buffer): unknown => {
    chunks.push(chunk);
    try {
      return chunk
        .toString('latin1', Math.max(0, chunk.length - 16))
        .trimEnd()
        .endsWith('}')
        ? parse()
        : undefined;
    } catch {
      return undefined;
    }
  };
  try {
    while (!mayStall) {
      const buffer = Buffer.allocUnsafe(64 * 1024);
      const length = fs.readSync(0, buffer);
      const value = length === 0 ? parse() : add(buffer.subarray(0, length));
      if (value !== undefined) return value;
    }
  } catch (thrown) {
    if (!mustWait(thrown)) throw thrown;
  }
  const deadline = setTimeout(
    () => process.stdin.destroy(new Error('standard input sent no JSON in time')),
    DEADLINE_MS,
  );
  try {
    for await (const chunk of process.stdin) {
      const value = add(chunk);
      if (value !== undefined) return value;
    }
    return parse();
  } finally {
    clearTimeout(deadline);
  }
}

export function writeAll(descriptor: number, text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(fs.writeSync(descriptor, rest));
    } catch (thrown) {
      if (!mustWait(thrown)) throw thrown;
    }
  }
}
