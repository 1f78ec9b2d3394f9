// The server of mcp.test.ts. With an argument, its host approves everything.
import { serveProject } from 'specrail/mcp';
import { openProject } from 'specrail/node';

serveProject(await openProject('.'), process.argv[2] ? { approve: () => true } : {});
