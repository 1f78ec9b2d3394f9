// The entry point `specrail/node`.

export * from '../workspace/index.ts';
export { systemClock } from './clock.ts';
export { type NodeFileSystemOptions, nodeFileSystem } from './fs.ts';
export { nodeGit } from './git.ts';
export { nodeHttp } from './http.ts';
export { type OpenOptions, openProject } from './open.ts';
export { nodeRunner } from './runner.ts';
