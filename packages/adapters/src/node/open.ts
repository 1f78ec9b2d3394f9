// Opens a project on disk with Node's ports.

import fs from 'node:fs';
import path from 'node:path';
import { type ProjectOptions, type SchemaFiles, SpecrailError } from '@specrail/core';
import { environmentOf, expectArguments, messageOf, onDemand, PROJECT_OPTIONS } from '@specrail/core/internal';
import { withBuiltIns } from '../built-ins.ts';
import { makeProject, type Project } from '../project.ts';
import { dirOf, isSetUp, projectDirOf, upFrom } from '../projects/layout.ts';
import type { AnySchema } from '../typed-schemas.ts';
import { workspacePorts } from '../workspace/port.ts';
import { systemClock } from './clock.ts';
import { type NodeFileSystemOptions, nodeFileSystem } from './fs.ts';
import { nodeGit } from './git.ts';
import { sha256 } from './hash.ts';
import { nodeHttp } from './http.ts';
import { nodeModules } from './modules.ts';
import { nativePath } from './native-path.ts';
import { nodeRunner } from './runner.ts';

/** Options of `openProject`. Any port can be replaced. */
export interface OpenOptions extends Partial<ProjectOptions>, NodeFileSystemOptions {
  /** Folders of `<name>/schema.yaml`, searched after the project's own schemas and before the built-in ones. */
  schemaPaths?: readonly string[];
  /** When true, the nearest project at or above the given folder is opened, if there is one. */
  findRoot?: boolean;
}

const neighbours = onDemand(() => import('../projects/neighbours.ts'));

const OPEN_OPTIONS = { ...PROJECT_OPTIONS, schemaPaths: 'texts', findRoot: 'flag', durable: 'flag' } as const;

/** Opens a project on disk, with git, a shell for its checks and the built-in schemas. */
export async function openProject<S extends AnySchema = AnySchema>(
  folder: string,
  options: OpenOptions = {},
): Promise<Project<S>> {
  expectArguments('openProject', [folder, options], ['text', OPEN_OPTIONS]);
  const { schemaPaths = [], findRoot, durable, ...given } = options;
  try {
    const start = path.resolve(nativePath(folder));
    const files = nodeFileSystem((findRoot && rootAbove(start, given.dir)) || start, { durable });
    const root = files.root as string;
    const schemas = [...(given.schemas ?? []), ...schemaPaths.flatMap(schemasIn)];
    const dir = given.dir ?? (given.fs ? undefined : dirOf(root));
    const ports = {
      fs: files,
      git: nodeGit(root),
      run: nodeRunner(root),
      http: nodeHttp(),
      modules: nodeModules(root),
      clock: systemClock,
    };
    const all = Object.assign(ports, given, { schemas, dir, sha256: given.sha256 ?? sha256 });
    const project = makeProject(withBuiltIns(all)) as unknown as Project<S>;
    if (given.fs) return project;
    workspacePorts.set(project as Project, () => import('../workspace/on-disk.ts'));
    environmentOf(project).neighbours = async (env) => (await neighbours()).neighboursOf(env);
    return project;
  } catch (thrown) {
    if (SpecrailError.isInstance(thrown)) throw thrown;
    throw new SpecrailError('io', `Cannot open "${folder}": ${messageOf(thrown)}`, { cause: thrown });
  }
}

const rootAbove = (start: string, dir: string | undefined): string | undefined =>
  upFrom(start).find((folder) =>
    dir === undefined ? projectDirOf(folder) : isSetUp(folder, dir.replaceAll('\\', '/')),
  );

function schemasIn(folder: string): SchemaFiles[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names
    .filter((name) => fs.existsSync(path.join(folder, name, 'schema.yaml')))
    .map((name) => {
      const home = path.join(folder, name, 'templates');
      const found = fs.existsSync(home) ? fs.readdirSync(home, { recursive: true, encoding: 'utf8' }) : [];
      const templates = found
        .filter((file) => fs.statSync(path.join(home, file)).isFile())
        .map((file) => [file.split(path.sep).join('/'), fs.readFileSync(path.join(home, file), 'utf8')]);
      return {
        name,
        yaml: fs.readFileSync(path.join(folder, name, 'schema.yaml'), 'utf8'),
        templates: Object.fromEntries(templates),
      };
    });
}
