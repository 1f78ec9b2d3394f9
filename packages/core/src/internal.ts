// What the other workspaces share with core. It is not published.
export * from './base/diff.ts';
export * from './base/error.ts';
export * from './base/glob.ts';
export * from './base/memo.ts';
export * from './base/paths.ts';
export * from './base/result.ts';
export * from './base/shape.ts';
export * from './base/suggest.ts';
export * from './base/text.ts';
export * from './base/yaml.ts';
export * from './markdown/prose.ts';
export * from './markdown/scan.ts';
export * from './project/environment.ts';
export * from './project/session.ts';
