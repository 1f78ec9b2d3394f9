export { SpecrailError, unwrap } from './base/error.ts';
export { limits } from './base/limits.ts';
export { type Diagnostic, formatDiagnostics, type Result } from './base/result.ts';
export type { Sha256 } from './base/text.ts';
export type { ConventionTemplate, StatedConvention } from './context/conventions.ts';
export type { Task } from './markdown/tasks.ts';
export type { Plan, PlanStep } from './plan/plan.ts';
export type { Clock } from './ports/clock.ts';
export type { EntryKind, FileInfo, FileSystem, FolderEntry, Processes } from './ports/fs.ts';
export type { CommitSummary, FileTree, FileVersion, Git, GitState } from './ports/git.ts';
export type { HttpOptions, HttpOutcome, HttpPost } from './ports/http.ts';
export { type FileContents, type MemoryFileSystem, memoryFileSystem } from './ports/memory-fs.ts';
export type { CommandOptions, CommandOutcome, CommandRunner } from './ports/runner.ts';
export type { ProjectOptions } from './project/environment.ts';
export { createProject, type Project } from './project/project.ts';
export { exportSchema } from './schema/export.ts';
export { type ParseSchemaOptions, parseSchema, type SchemaFiles, type SchemaSource } from './schema/parse.ts';
export type {
  Artifact,
  FieldValue,
  GuardUse,
  Phase,
  Role,
  Schema,
  SchemaDefinition,
  WorkflowEvent,
} from './schema/shape.ts';
export type { TraceEvent } from './trace/events.ts';
export type { Finding, Severity } from './workflow/finding.ts';
