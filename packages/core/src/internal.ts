// What the other workspaces share with core. It is not published.

export * from './base/arguments.ts';
export * from './base/check-yaml.ts';
export * from './base/diff.ts';
export * from './base/error.ts';
export * from './base/glob.ts';
export * from './base/ignore.ts';
export * from './base/json.ts';
export type { At, Items, NonLiteral } from './base/literal.ts';
export * from './base/memo.ts';
export * from './base/paths.ts';
export * from './base/result.ts';
export * from './base/shape.ts';
export * from './base/suggest.ts';
export * from './base/text.ts';
export * from './base/yaml.ts';
export { draftInit } from './changes/init.ts';
export { schemaInLanguage } from './changes/language.ts';
export { activeChangeIds, defaultSchema } from './changes/load-change.ts';
export type { ChangeWithState } from './changes/load-state.ts';
export { boundBranch, loadWithState } from './changes/load-state.ts';
export { applies } from './changes/rules/state.ts';
export { undated } from './changes/rules/uid.ts';
export { isAbandoned } from './changes/stored/archives.ts';
export { hasLoops } from './changes/stored/logs.ts';
export { allWorkspaces, noteWorkspace, workspaceOf } from './changes/stored/workspace-note.ts';
export { readSource, reportsOf } from './changes/work/source.ts';
export { CORE_CODES, type CodeIn } from './codes.ts';
export { configOf, readConfig } from './config/read-config.ts';
export * from './config/rules/layout.ts';
export type { ResumeLine } from './context/rules/resume-text.ts';
export { unfinishedSummary } from './context/unfinished.ts';
export { coverageCode } from './coverage/feature.ts';
export { reportingChecks } from './coverage/reporting.ts';
export { FEATURES } from './features.ts';
export * from './markdown/front-matter.ts';
export * from './markdown/prose.ts';
export * from './markdown/scan.ts';
export * from './markdown/tasks.ts';
export { goneWithGates } from './policy/gone-change.ts';
export { environmentAt } from './policy/other-projects.ts';
export { denialsOfOwners } from './policy/owners.ts';
export {
  judgeWrites,
  type PolicySnapshot,
  readCandidates,
  readStanding,
  snapshotSettings,
} from './policy/read-policy.ts';
export { isAnyBound, ownerOf } from './policy/rules/governing.ts';
export { hasGates } from './policy/rules/has-gates.ts';
export { isolationDue } from './policy/rules/isolation.ts';
export { judgeWrite } from './policy/rules/judge-writes.ts';
export { failedSay, nameIn, type Say, standingOf } from './policy/rules/standing.ts';
export { writesTo } from './policy/spellings.ts';
export { LONGEST_TIMER_MS } from './ports/clock.ts';
export { contentId, isExecutable, withMode } from './ports/git.ts';
export type { Home, Neighbours } from './ports/neighbours.ts';
export { COMMAND_TIMEOUT_MS, failureOf, shownOutput } from './ports/runner.ts';
export { projectIn, projectMaker } from './project.ts';
export { documentsToApprove } from './proofs/approvals.ts';
export { checksOf } from './proofs/checks.ts';
export { exceptionsIn } from './proofs/exceptions.ts';
export { archivedProofs } from './proofs/feature.ts';
export { checksMissing } from './proofs/rules/guards.ts';
export { meaningOf } from './proofs/rules/meaning.ts';
export { ruleOf } from './proofs/rules/people.ts';
export { qaShape } from './qa/rules/qa-settings.ts';
export { taskLoops } from './review/feature.ts';
export { severityOf } from './review/rules/finding.ts';
export { DEFAULT_SCHEMA, findSchema, loadSchema, schemaNames } from './schema/catalog.ts';
export type { DefineSchema } from './schema/rules/define.ts';
export { trackedTasks } from './schema/rules/graph.ts';
export { guardCalls } from './schema/rules/guard-uses.ts';
export type { AsIds, FieldValues, IdKind, IdsIn, Seen } from './schema/rules/ids.ts';
export { withPrepared } from './schema/rules/prepared.ts';
export { forLanguage, translate } from './schema/rules/translation.ts';
export { refreshCopies, shadowing } from './schema/write-copy.ts';
export { createEnvironment, type Environment, environmentOf, PROJECT_OPTIONS } from './store/environment.ts';
export { addEvent, eventsIn, traceOfPart } from './store/event-log.ts';
export type { Contributions, Feature } from './store/feature.ts';
export { ignoreScratch, SCRATCH_IGNORE_FILE, WORKSPACE_TRACE } from './store/scratch.ts';
export { leniently, read, type Session, write } from './store/session.ts';
export { type NewEvent, refusalEvent } from './trace/rules/events.ts';
export { nested } from './trace/rules/mind-map.ts';
export { dueChecks } from './workflow/feature.ts';
export { allowsSource, eventsFrom, phaseOf } from './workflow/rules/machine.ts';
