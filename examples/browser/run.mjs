// Bundles the page with the built package, as any web app would, and serves it on loopback.
// Usage: node examples/browser/run.mjs [port]
import { context } from 'esbuild';

export const bundler = await context({
  absWorkingDir: import.meta.dirname,
  entryPoints: ['page.mjs', 'page.css'],
  outdir: 'build',
  outExtension: { '.js': '.mjs' },
  write: false,
  bundle: true,
  splitting: true,
  format: 'esm',
  loader: { '.md': 'text', '.yaml': 'text' },
  // The repository's tsconfig would point `specrail` at the source.
  tsconfigRaw: {},
  logLevel: 'error',
});
const { port } = await bundler.serve({ host: '127.0.0.1', port: Number(process.argv[2] ?? 0), servedir: '.' });
export const url = `http://127.0.0.1:${port}/`;
console.log(url);
