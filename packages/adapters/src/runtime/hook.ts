// The installed program that a client starts for a hook. Node compiles it anew each time, so it only loads the next.

import type { CodecId } from '../hooks/codecs.ts';
import { hookArguments } from '../hooks/command-line.ts';
import type { HookEvent } from '../hooks/payload.ts';
import { loadProgram, nameJob } from './load-program.ts';

const [client, event] = hookArguments(process.argv) as [CodecId, HookEvent];
// The name goes into that of a file, and has not been checked yet.
nameJob(/^[a-z-]+$/.test(event) ? event : '');
// A program that does not load must throw at once, so that the registered command can refuse the write.
void (loadProgram('answer.cjs') as typeof import('./answer.ts')).answerHook(client, event);
