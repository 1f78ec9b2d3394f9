// The modules port on a real folder.

import fs from 'node:fs';
import path from 'node:path';
import type { Modules } from '@specrail/core';
import { isRecord, parseJson } from '@specrail/core/internal';
import { upFrom } from '../projects/layout.ts';
import { importModule } from './import-module.ts';

type PackageManifest = Partial<Record<'dependencies' | 'devDependencies' | 'peerDependencies', object>>;

function manifestIn(folder: string): PackageManifest | undefined {
  const file = path.join(folder, 'package.json');
  const data = fs.existsSync(file) && parseJson(fs.readFileSync(file, 'utf8'));
  return isRecord(data) ? data : undefined;
}

export const nodeModules = (root: string): Modules => ({
  async load(specifier) {
    // Node resolves an import only from the file that holds it.
    const { resolve } = await import('import-meta-resolve');
    const { pathToFileURL } = process.getBuiltinModule('node:url');
    return importModule(resolve(specifier, pathToFileURL(path.join(root, 'package.json')).href));
  },

  async pluginPackages() {
    // A package of a monorepo can import what the folders above it depend on.
    const folders = upFrom(root);
    const names = folders
      .map(manifestIn)
      .flatMap((own) => Object.keys({ ...own?.dependencies, ...own?.devDependencies }));
    return [...new Set(names)].filter((name) => {
      const manifest = folders.map((folder) => manifestIn(path.join(folder, 'node_modules', name))).find(Boolean);
      return 'specrail' in (manifest?.peerDependencies ?? {});
    });
  },
});
