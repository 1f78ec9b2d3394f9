import { unwrap } from 'specrail';
import { openProject } from 'specrail/node';

// Prints this process's peak memory in MB, before and after it validates a project.
const before = process.resourceUsage().maxRSS / 1024;
unwrap(await (await openProject(process.argv[2])).validate());
console.log(JSON.stringify({ before, after: process.resourceUsage().maxRSS / 1024 }));
