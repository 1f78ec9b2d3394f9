// Serves the mind map of a change on loopback, and redraws it when the change's files do.
// Usage: node examples/live-mind-map/run.mjs <project folder> <change> [port]
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { formatDiagnostics } from 'specrail';
import { openProject } from 'specrail/node';
import { asText, drawMindMap } from '../draw.mjs';

const [folder, change, port = 0] = process.argv.slice(2);
if (!change) throw new Error('Give a project folder and the id of a change.');
const project = await openProject(folder);

// The page asks again and again. A call reads the files afresh, so no watcher has to follow
// an editor's renames, or the change's move to the archive.
const PAGE = `<!doctype html>
<meta charset="utf-8">
<title>${asText(change)}</title>
<style>${readFileSync(new URL('../draw.css', import.meta.url), 'utf8')}</style>
<main></main>
<script type="module">
  for (let shown; ; await new Promise((resolve) => setTimeout(resolve, 400))) {
    const drawing = await fetch('/map').then((response) => response.text(), () => 'The server has stopped.');
    if (drawing !== shown) document.querySelector('main').innerHTML = shown = drawing;
  }
</script>`;

async function drawing() {
  const map = await project.mindMap({ change });
  return map.ok ? drawMindMap(map.value.tree) : `<pre>${asText(formatDiagnostics(map.diagnostics))}</pre>`;
}

export const server = createServer(async (request, response) => {
  const send = (status, body) => response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(body);
  // Another site can point its own name at loopback, and would then be able to read the map.
  if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(request.headers.host)) send(403, 'Use 127.0.0.1.');
  else if (request.url === '/') send(200, PAGE);
  else if (request.url === '/map')
    await drawing().then(
      (body) => send(200, body),
      (error) => send(500, asText(error.message)),
    );
  else send(404, 'Not found.');
});
await once(server.listen(Number(port), '127.0.0.1'), 'listening');
console.log(`http://127.0.0.1:${server.address().port}/`);
