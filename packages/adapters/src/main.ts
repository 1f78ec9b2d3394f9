// The `specrail` entry: all of core, and the few names that take in the other workspaces too.

export * from '@specrail/core';
export type { DiagnosticCode } from './codes.ts';
export { createProject } from './create-project.ts';
export type { SuperharnessTask } from './peers/superharness-task.ts';
export type { IdsOf, Project } from './project.ts';
export { type AnySchema, defineSchema, type IdOf } from './typed-schemas.ts';
