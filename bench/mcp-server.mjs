import { serveProject } from 'specrail/mcp';
import { openProject } from 'specrail/node';

serveProject(await openProject(process.argv[2]));
