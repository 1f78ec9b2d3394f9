import { open } from './library.ts';
import { rootOf } from './locate.ts';

await open(rootOf(process.cwd()));
