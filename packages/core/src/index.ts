export { SpecrailError, unwrap } from './base/error.ts';
export { limits } from './base/limits.ts';
export { type Diagnostic, formatDiagnostics, type Result } from './base/result.ts';
export type { Sha256 } from './base/text.ts';
export type { ConventionTemplate, StatedConvention } from './context/conventions.ts';
export type { FactDifference, ProjectFact } from './context/conventions-discover.ts';
export type { ContextProvider, Handoff, HandoffMode } from './context/handoff.ts';
export type {
  ApplyInstructions,
  ArchiveInstructions,
  ArtifactInstructions,
  Instructions,
} from './context/instructions.ts';
export type { ManifestEntry } from './context/manifest.ts';
export type { PackedFiles } from './context/manifest-pack.ts';
export { type MindNode, mindMap } from './context/mind-map.ts';
export type { SuperharnessTask } from './context/resume-superharness.ts';
export type { StopDecision } from './context/stop.ts';
export type { Task } from './markdown/tasks.ts';
export type { Plan, PlanStep } from './plan/plan.ts';
export type { Clock } from './ports/clock.ts';
export type { EntryKind, FileInfo, FileSystem, FolderEntry, Processes } from './ports/fs.ts';
export type { CommitSummary, FileTree, FileVersion, Git, GitState } from './ports/git.ts';
export type { HttpOptions, HttpOutcome, HttpPost } from './ports/http.ts';
export { type FileContents, type MemoryEntry, type MemoryFileSystem, memoryFileSystem } from './ports/memory-fs.ts';
export type { CommandOptions, CommandOutcome, CommandRunner } from './ports/runner.ts';
export type { Archived, ArchivePlan } from './project/archive.ts';
export type { Metadata } from './project/config.ts';
export type { PlacedConvention } from './project/conventions.ts';
export type { Discovery } from './project/conventions-discover.ts';
export type { Listener, ProjectOptions } from './project/environment.ts';
export type { Approver, CheckRun } from './project/evidence.ts';
export type { Overview } from './project/guidance.ts';
export type { HandoffOptions } from './project/handoff.ts';
export type { NewChange } from './project/init.ts';
export type { ChangeDetails, SchemaSummary, SpecSummary } from './project/listing.ts';
export type { WriteOptions } from './project/policy.ts';
export { createProject, type Project } from './project/project.ts';
export type { Resume } from './project/resume.ts';
export type { ReviewProgress, RunAgent, RunPlanOptions } from './project/review/drive.ts';
export type { ReviewStatus } from './project/review/methods.ts';
export type { AgentReply } from './project/review/record.ts';
export type { ReviewPackage } from './project/review/repository.ts';
export type { ReviewOptions } from './project/review/start.ts';
export type { DecisionStep, DispatchStep, DoneStep, ReviewStep } from './project/review/step.ts';
export type { ArchiveOptions, SpecUpdate } from './project/spec-updates.ts';
export type { StopOptions } from './project/stop-check.ts';
export type { RebaseOptions, Resolution } from './project/sync.ts';
export type { Transition, TransitionOptions } from './project/transitions.ts';
export type { ValidateOptions, Validation } from './project/validate.ts';
export type { QaIssue, QaServiceRun } from './qa/record.ts';
export type { QaDecision } from './qa/rounds.ts';
export type { QaStatus } from './qa/verdict.ts';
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
export { type DefinedSchema, defineSchema, type IdOf } from './schema/define.ts';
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
export { type Delta, parseDelta } from './spec/delta.ts';
export type { SpecWords } from './spec/dialect.ts';
export { type MergeCounts, type MergeOptions, mergeSpec } from './spec/merge.ts';
export { type ParseOptions, parseSpec, type Requirement, type Scenario, type Spec } from './spec/spec.ts';
export type { Side } from './spec/three-way.ts';
export type { TraceDiff } from './trace/diff.ts';
export type { TraceEvent } from './trace/events.ts';
export type { Anomaly, PhaseSummary, TraceSummary } from './trace/summary.ts';
export { type CheckSchemaOptions, checkSchema, type SchemaCheck } from './workflow/check-schema.ts';
export type { ApprovalFact, CheckFact, Guard, GuardFacts, Need } from './workflow/facts.ts';
export type { Finding, Severity } from './workflow/finding.ts';
export { graphToMermaid, machineToMermaid } from './workflow/mermaid.ts';
export type { Diagnosis, NextStep } from './workflow/next.ts';
export { type Scale, type ScaleCounts, type ScaleThresholds, scoreScale } from './workflow/scale.ts';
export type { Actor, State } from './workflow/state.ts';
export type { ArtifactStatus, Status } from './workflow/status.ts';
