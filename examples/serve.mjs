// The web server of the playground and the live mind map.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename, extname } from 'node:path';
import { build } from 'esbuild';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** Bundles a page with the built package, as any web app would, and gives each file's bytes by its name. */
async function bundle(folder) {
  const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: ['index.html', 'page.mjs', 'page.css'],
    outdir: 'build',
    write: false,
    bundle: true,
    splitting: true,
    format: 'esm',
    loader: { '.html': 'copy', '.md': 'text', '.yaml': 'text' },
    // The repository's tsconfig would point `specrail` at the source.
    tsconfigRaw: {},
  });
  return new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
}

/** Serves the page in `folder` on loopback, and prints its address. Each function of `data` answers at its name, as JSON. */
export async function serve(folder, port, data = {}) {
  let files;
  async function answer({ url, headers }) {
    // Another site can point its own name at loopback, and would then be able to read the answers.
    if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(headers.host)) return [403, 'text/plain', 'Use 127.0.0.1.'];
    const name = url.split('?')[0].slice(1) || 'index.html';
    if (Object.hasOwn(data, name)) return [200, 'application/json', JSON.stringify(await data[name]())];
    files ??= bundle(folder);
    const file = (await files).get(name);
    return file ? [200, TYPES[extname(name)], file] : [404, 'text/plain', 'Not found.'];
  }

  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request).catch((error) => [500, 'text/plain', error.message]);
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(Number(port ?? 0), '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  console.log(url);
  return { server, url };
}
