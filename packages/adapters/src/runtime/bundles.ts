import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { parse } from 'yaml';

// From source, this builds the programs on first use. The package's build puts the result in this module's place.

const REPOSITORY = fileURLToPath(new URL('../../../../', import.meta.url));
/** For the CommonJS packages in the library. */
const REQUIRE = "\nconst require = process.getBuiltinModule('node:module').createRequire(import.meta.url);";

let bundles: Promise<Record<string, string>> | undefined;

/** The text of each program in `.specrail/bin`, by its file name. */
export function loadBundles(): Promise<Record<string, string>> {
  bundles ??= bundleAll();
  return bundles;
}

async function bundleAll(): Promise<Record<string, string>> {
  const modules = await Promise.all(
    ['policy', 'server', 'library', 'opencode'].map(async (name) => [`${name}.mjs`, await bundle(name)]),
  ).then(Object.fromEntries);
  const policyHash = JSON.stringify(hash('sha256', modules['policy.mjs']));
  // As CommonJS, the hook does not wait for Node's loader of ES modules.
  const hook = await bundle('hook', {
    format: 'cjs',
    define: { POLICY_HASH: policyHash, 'import.meta.dirname': '__dirname' },
    plugins: [quickStart, lazyGlob],
  });
  return { 'hook.cjs': hook, 'glob.cjs': await bundle('glob', { format: 'cjs' }), ...modules };
}

/** Keeps the small programs small, and does at build time what they would otherwise do at every start. */
const quickStart: Plugin = {
  name: 'quick-start',
  setup(bundler) {
    bundler.onResolve({ filter: /\/(?:library|isomorphic)\.ts$/ }, () => ({ path: './library.mjs', external: true }));
    bundler.onResolve({ filter: /^\.\/policy\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { path: './policy.mjs', external: true } : undefined,
    );
    bundler.onResolve({ filter: /^node:|^@specrail\/schemas$/ }, ({ path }) => ({ path, namespace: 'quick' }));
    // An import of one of Node's modules would also load all its lazy exports.
    bundler.onLoad({ filter: /^node:/, namespace: 'quick' }, ({ path }) => ({
      contents: `export default /* @__PURE__ */ process.getBuiltinModule('${path}');`,
    }));
    // Parsing a schema's YAML in a cold process takes as long as starting Node.
    bundler.onLoad({ filter: /schemas$/, namespace: 'quick' }, () => {
      const folder = `${REPOSITORY}packages/schemas/assets/schemas`;
      const schemas = readdirSync(folder).map((name) =>
        parse(readFileSync(`${folder}/${name}/schema.yaml`, 'utf8'), { merge: true }),
      );
      return { contents: `export const builtInSchemas = JSON.parse(${JSON.stringify(JSON.stringify(schemas))});` };
    });
  },
};

const lazyGlob: Plugin = {
  name: 'lazy-glob',
  setup(bundler) {
    bundler.onResolve({ filter: /^minimatch$/ }, ({ path }) => ({ path, namespace: 'lazy' }));
    bundler.onLoad({ filter: /^/, namespace: 'lazy' }, () => ({
      contents: `export const braceExpand = (...given) => require('./glob.cjs').braceExpand(...given);
        export function Minimatch(...given) { return new (require('./glob.cjs').Minimatch)(...given); }`,
    }));
  },
};

async function bundle(
  name: string,
  options: Pick<BuildOptions, 'format' | 'define' | 'plugins'> = {},
): Promise<string> {
  const { version } = JSON.parse(readFileSync(`${REPOSITORY}package.json`, 'utf8'));
  const { outputFiles, metafile } = await build({
    absWorkingDir: REPOSITORY,
    entryPoints: [`packages/adapters/src/runtime/${name}.ts`],
    bundle: true,
    write: false,
    metafile: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    // The portable builds of the hook's dependencies are ES modules, which shake better.
    platform: name === 'library' ? 'node' : 'neutral',
    mainFields: ['module', 'main'],
    loader: { '.md': 'text', '.yaml': 'text' },
    legalComments: 'none',
    banner: {
      js: `// specrail ${version}. Written by install, which replaces it on an update.${name === 'library' ? REQUIRE : ''}`,
    },
    external: ['node:*', './glob.cjs'],
    plugins: name === 'library' ? [] : [quickStart],
    ...options,
  });
  const used = Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((input) => inputs[input]?.bytesInOutput),
  );
  return `${outputFiles[0]?.text}${notices(used)}`;
}

/** The licences of the packages in a program, as comments. */
function notices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const texts = [...folders].sort().map((folder) => {
    const file = readdirSync(REPOSITORY + folder).find((entry) => /^licen[cs]e/i.test(entry));
    const { name, license } = JSON.parse(readFileSync(`${REPOSITORY}${folder}/package.json`, 'utf8'));
    return `\n${name} (${license})\n${file ? readFileSync(`${REPOSITORY}${folder}/${file}`, 'utf8').trim() : ''}`;
  });
  return texts
    .flatMap((text) => text.split(/\r?\n/))
    .map((line) => `// ${line}\n`)
    .join('');
}
