// The public names of core.

export { SpecrailError, unwrap } from './base/error.ts';
export type { Sha256 } from './base/hash.ts';
export { limits } from './base/limits.ts';
export type { Diagnostic, Result } from './base/result.ts';
export type { NewChange } from './changes/create-change.ts';
export type { ArtifactStatus, Status } from './changes/rules/artifact-status.ts';
export type {
  ApplyInstructions,
  ArchiveInstructions,
  ArtifactInstructions,
  Instructions,
} from './changes/rules/instruction-text.ts';
export type { State } from './changes/rules/state.ts';
export type { Overview } from './changes/status/overview.ts';
export type { Metadata } from './config/rules/config-shapes.ts';
export type { HandoffOptions } from './context/handoff.ts';
export type { Resume } from './context/resume.ts';
export type { ContextProvider, Handoff, HandoffMode } from './context/rules/handoff-pack.ts';
export type { ManifestEntry } from './context/rules/manifest.ts';
export type { PackedFiles } from './context/rules/pack-files.ts';
export type { StopDecision } from './context/rules/stop-decision.ts';
export type { StopOptions } from './context/stop-check.ts';
export type { Discovery } from './conventions/discover.ts';
export type { PlacedConvention } from './conventions/methods.ts';
export type { ConventionTemplate, StatedConvention } from './conventions/rules/entries.ts';
export type { FactDifference, ProjectFact } from './conventions/rules/stack-facts.ts';
export type * from './coverage/types.ts';
export type { EventData, Project } from './features.ts';
export { type FormatOptions, formatDiagnostics } from './gate/rules/format-diagnostics.ts';
export type * from './gate/types.ts';
export type { Task } from './markdown/tasks.ts';
export type { WriteOptions } from './policy/read-policy.ts';
export type { Clock } from './ports/clock.ts';
export type { EntryKind, FileInfo, FileSystem, FolderEntry, Processes } from './ports/fs.ts';
export type {
  CommitSummary,
  Excludes,
  FileTree,
  FileVersion,
  Git,
  GitState,
  HeadMove,
  HistoryOptions,
  WorktreeInfo,
} from './ports/git.ts';
export type { HttpOptions, HttpOutcome, HttpPost } from './ports/http.ts';
export { type FileContents, type MemoryEntry, type MemoryFileSystem, memoryFileSystem } from './ports/memory-fs.ts';
export type { Modules } from './ports/modules.ts';
export type { CommandOptions, CommandOutcome, CommandRunner } from './ports/runner.ts';
export type { Approver } from './proofs/approvals.ts';
export type { ApprovalFact } from './proofs/rules/approval-guards.ts';
export type { CheckFact } from './proofs/rules/guards.ts';
export type { ReportFact } from './proofs/rules/report-guard.ts';
export type { CheckRun } from './proofs/run-checks.ts';
export type { QaIssue, QaServiceRun } from './qa/rules/qa-record.ts';
export type { QaStatus } from './qa/rules/qa-status.ts';
export type { QaDecision } from './qa/rules/rounds.ts';
export type { AbandonOptions } from './requirements/abandon.ts';
export type { Archived, ArchivePlan } from './requirements/archive.ts';
export type { ChangeDetails } from './requirements/methods.ts';
export type { Modified, RequirementName } from './requirements/modify.ts';
export type { SpecSummary } from './requirements/read-specs.ts';
export type { RebaseOptions, Resolution } from './requirements/rebase-change.ts';
export type { RequirementEvent } from './requirements/rules/bases/archived-events.ts';
export { type Delta, parseDelta } from './requirements/rules/grammar/delta.ts';
export type { SpecWords } from './requirements/rules/grammar/dialect.ts';
export {
  type ParseOptions,
  parseSpec,
  type Requirement,
  type Scenario,
  type Spec,
} from './requirements/rules/grammar/spec.ts';
export { type MergeCounts, type MergeOptions, mergeSpec } from './requirements/rules/merge/merge.ts';
export type { Side } from './requirements/rules/merge/sides.ts';
export type { SearchMatch } from './requirements/rules/rank-matches.ts';
export type { ArchiveOptions, SpecUpdate } from './requirements/spec-updates.ts';
export type { Unarchived } from './requirements/unarchive.ts';
export type { ChangePackage } from './review/change-package.ts';
export type { ReviewPackage } from './review/commits.ts';
export type { ReviewProgress, RunAgent, RunPlanOptions } from './review/drive.ts';
export type { ReviewStatus } from './review/methods.ts';
export type { AgentReply } from './review/record-answer.ts';
export {
  buildDispatch,
  type Dispatch,
  type DispatchInput,
  type DispatchRole,
  type ReviewPrompts,
} from './review/rules/dispatch.ts';
export type { Finding, ReviewFinding, Severity } from './review/rules/finding.ts';
export type { TaskLoopFact } from './review/rules/guards.ts';
export type { LoopFinding } from './review/rules/loop-state.ts';
export type { Choice, Decision, Question } from './review/rules/questions.ts';
export {
  type ImplementerReply,
  parseImplementerReply,
  parseReviewReply,
  type ReviewKind,
  type ReviewReply,
} from './review/rules/replies.ts';
export type { ReplyData } from './review/rules/reply-data.ts';
export type { PlanOptions, TaskBrief } from './review/rules/task-plan.ts';
export type { ReviewOptions } from './review/start.ts';
export type { DecisionStep, DispatchStep, DoneStep, ReviewStep } from './review/step.ts';
export type { SchemaSummary } from './schema/methods.ts';
export type {
  Artifact,
  FieldValue,
  GuardUse,
  Phase,
  Role,
  Schema,
  SchemaDefinition,
  WorkflowEvent,
} from './schema/rules/definition.ts';
export { exportSchema } from './schema/rules/export.ts';
export type { SchemaIds, TypedSchema } from './schema/rules/ids.ts';
export type { ParseSchemaOptions } from './schema/rules/parse.ts';
export type { SchemaFiles, SchemaSource } from './schema/rules/source.ts';
export type { Translation } from './schema/rules/translation.ts';
export { type DefinedSchema, defineSchema, type TypedDefinition } from './schema/rules/typed/define.ts';
export {
  checkSchema,
  parseSchema,
  type StepOptions,
  startWorkflow,
  transition,
  type WorkflowPosition,
  type WorkflowStep,
  type WorkflowVariables,
} from './standalone.ts';
export type { ProjectOptions } from './store/environment.ts';
export type { Plan, PlanStep } from './store/plan.ts';
export { definePlugin, type Happening, type Listener, type Plugin } from './store/plugin.ts';
export type { TraceDiff } from './trace/rules/compare.ts';
export type { ProjectEvent, TracedEvent, TraceEvent } from './trace/rules/events.ts';
export { type MindNode, mindMap } from './trace/rules/mind-map.ts';
export type { Anomaly, PhaseSummary, TraceSummary } from './trace/rules/summary.ts';
export type { ValidateOptions, Validation } from './validation/methods.ts';
export type { Transition } from './workflow/fire-event.ts';
export type { RepairOptions } from './workflow/repair-state.ts';
export type { Actor, TransitionOptions } from './workflow/rules/assignments.ts';
export type { CheckSchemaOptions, SchemaCheck } from './workflow/rules/check-machine.ts';
export type { Diagnosis } from './workflow/rules/diagnose.ts';
export type { GuardFacts } from './workflow/rules/facts.ts';
export type { FieldToSet, Guard, GuardAnswer, Need } from './workflow/rules/guard.ts';
export { graphToMermaid, machineToMermaid } from './workflow/rules/mermaid.ts';
export type { NextStep } from './workflow/rules/next-step.ts';
export { type Scale, type ScaleCounts, type ScaleThresholds, scoreScale } from './workflow/rules/score-scale.ts';
export type { Lapses } from './workflow/rules/transition.ts';
