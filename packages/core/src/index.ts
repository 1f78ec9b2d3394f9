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
export type { ReviewProgress, RunAgent, RunPlanOptions } from './project/review/drive.ts';
export type { ReviewMethods, ReviewStatus } from './project/review/methods.ts';
export type { AgentReply } from './project/review/record.ts';
export type { ReviewPackage } from './project/review/repository.ts';
export type { ReviewOptions } from './project/review/start.ts';
export type { DecisionStep, DispatchStep, DoneStep, ReviewStep } from './project/review/step.ts';
export {
  buildDispatch,
  type Dispatch,
  type DispatchInput,
  type DispatchRole,
  type ReviewPrompts,
} from './review/dispatch.ts';
export type { PlanOptions, TaskBrief } from './review/plan.ts';
export type { Choice, Decision, Question } from './review/questions.ts';
export {
  type ImplementerReply,
  parseImplementerReply,
  parseReviewReply,
  type ReviewKind,
  type ReviewReply,
} from './review/replies.ts';
export type { ReviewFinding } from './review/review-reply.ts';
export type { LoopFinding } from './review/state.ts';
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
