// What the package's entries are, and which packages stay outside it.

import manifest from '../../package.json' with { type: 'json' };
import tsconfig from '../../tsconfig.json' with { type: 'json' };

/** The source of each entry, by its name in dist/. The list is the `specrail` names under `paths` in tsconfig.json. */
export const entries: Record<string, string> = Object.fromEntries(
  Object.entries(tsconfig.compilerOptions.paths)
    .map(([name, [source = '']]) => [name.split('/'), source] as const)
    .filter(([[scope]]) => scope === manifest.name)
    .map(([[, entry = 'index'], source]) => [entry, source]),
);

const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** A package that a consumer installs is imported at run time. Every other one is bundled. */
export const isExternal = (specifier: string): boolean =>
  specifier.startsWith('node:') || declared.some((name) => `${specifier}/`.startsWith(`${name}/`));

/** The folder of the third-party package that holds a file. */
export const packageFolder = (file: string): string | undefined =>
  /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0];
