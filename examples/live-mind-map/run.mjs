// Serves the mind map of a change on loopback, and redraws it when the change's files do.
// Usage: node examples/live-mind-map/run.mjs <project folder> <change> [port]
import { formatDiagnostics } from 'specrail';
import { openProject } from 'specrail/node';
import { serve } from '../serve.mjs';

const [folder, change, port] = process.argv.slice(2);
if (!change) throw new Error('Give a project folder and the id of a change.');
const project = await openProject(folder);

async function map() {
  const { ok, value, diagnostics } = await project.mindMap({ change });
  return ok ? { text: value.text } : { problem: formatDiagnostics(diagnostics) };
}

export const { server } = await serve(import.meta.dirname, port, { map });
