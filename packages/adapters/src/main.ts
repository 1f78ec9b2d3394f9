// The `specrail` entry: all of core, and the few names that take in the other workspaces too.

export * from '@specrail/core';
export type { DiagnosticCode } from './codes.ts';
export type { SuperharnessTask } from './peers/superharness-task.ts';
export { createProject, type IdsOf, type Project } from './project.ts';
export { type AnySchema, defineSchema, type IdOf } from './typed-schemas.ts';
