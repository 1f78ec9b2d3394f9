export type { Agent, Capability, Command, Content, Skill } from '@specrail/schemas';
export { type IsomorphicGitOptions, isomorphicGit } from './git/isomorphic.ts';
export type { RenderedBlock, RenderedFile, RenderedSettings, Rendering, Setting } from './platforms/output.ts';
export type { Platform } from './platforms/platform.ts';
export { type PlatformChoice, platforms } from './platforms/platforms.ts';
export { type RenderOptions, render } from './platforms/render.ts';
