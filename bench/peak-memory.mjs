import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';

// Prints this process's peak memory in MB, before and after one call on a project.
const [root, method, ...args] = process.argv.slice(2);
const before = process.resourceUsage().maxRSS / 1024;
unwrap(await (await openProject(root))[method](...args));
console.log(JSON.stringify({ before, after: process.resourceUsage().maxRSS / 1024 }));
