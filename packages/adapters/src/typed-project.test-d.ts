// What a typed project takes and gives, and that an untyped one takes any string. `tsc` is this file's test runner.

import type { ToolSet } from 'ai';
import {
  definePlugin,
  defineSchema,
  type IdsOf,
  type NextStep,
  type Project,
  type ProjectEvent,
  parseSchema,
  type Result,
  type State,
  type Status,
  startWorkflow,
  transition,
  unwrap,
} from 'specrail';
import {
  agentTools,
  type Content,
  callTool,
  type Guide,
  install,
  type Platform,
  render,
  type Tool,
  type ToolName,
  uninstall,
} from 'specrail/adapters';
import { openProject } from 'specrail/node';

import { type AgentScript, type MemoryProject, memoryProject, runAgent } from 'specrail/testing';
import { expectTypeOf } from 'vitest';

declare const text: string;

const schema = defineSchema({
  name: 'two-step',
  extends: 'spec-driven',
  state: { fields: { risk: { values: ['low', 'high'] }, tries: { type: 'integer' }, note: {} } },
  phases: [{ id: 'plan' }, { id: 'build' }],
  events: [{ id: 'start', from: 'plan', to: 'build' }],
});
const project = memoryProject<typeof schema>({}, { schemas: [schema] });

// Results.
const status = unwrap(await project.status('a'));
expectTypeOf(status.ready).toEqualTypeOf<('proposal' | 'specs' | 'design' | 'tasks')[]>();
expectTypeOf(status.state?.risk).toEqualTypeOf<'low' | 'high' | null | undefined>();
expectTypeOf(status.state?.phase).toEqualTypeOf<'plan' | 'build' | undefined>();
expectTypeOf(unwrap(await project.transition('a', 'start')).to).toEqualTypeOf<'plan' | 'build'>();
const step = unwrap(await project.next('a'));
if (step.kind === 'transition') expectTypeOf(step.event).toEqualTypeOf<'start'>();
if (step.kind === 'artifact') project.instructions('a', step.artifact);
if (step.kind === 'set') project.set('a', { [step.field]: step.values?.[0] });
step satisfies NextStep<IdsOf<typeof schema>>;

// Arguments.
project.set('a', { risk: null, tries: 1, note: text });
project.roleContext('check');
project.stopCheck({ role: 'spec-reviewer' });
// @ts-expect-error: no such value
project.set('a', { risk: 'hihg' });
// @ts-expect-error: not a number
project.set('a', { tries: 'one' });
// @ts-expect-error: the schema has no approvals
project.approve('a', 'scope');
// @ts-expect-error: the schema has no fields
memoryProject<'spec-driven'>().set('a', { risk: 'low' });

// The scripted agent.
runAgent(project, 'a', { schema: 'two-step', artifacts: { design: '' }, fields: { risk: 'low' }, until: 'build' });
// @ts-expect-error: no such phase
runAgent(project, 'a', { until: 'biuld' });
// @ts-expect-error: no such phase
runAgent(project, 'a', { until: ({ phase }) => phase === 'biuld' });
// @ts-expect-error: no such artifact
runAgent(project, 'a', { artifacts: { desing: '' } });
// @ts-expect-error: no such value
runAgent(project, 'a', { fields: { risk: 'hihg' } });

// Several schemas, a plugin, and a schema on disk.
const plugin = definePlugin({ schemas: [schema] });
const mixed = await openProject<typeof plugin | 'comet-full'>('.', { plugins: [plugin] });
mixed.transition('a', 'start');
mixed.transition('a', 'verify-pass');
mixed.set('a', { risk: 'low', isolation: 'branch' });
// @ts-expect-error: in neither
mixed.transition('a', 'preset-escalate');
// @ts-expect-error: no such value
mixed.set('a', { isolation: 'low' });
// @ts-expect-error: not among the project's types
mixed.createChange('a', { schema: 'superharness' });
// @ts-expect-error: no such built-in schema
openProject<'comet-ful'>('.');
const partly = memoryProject<'comet-full' | { name: 'ours' }>();
partly.createChange('a', { schema: 'ours' });
partly.transition('a', text);
partly.set('a', { any: 1 });
// @ts-expect-error: no such schema
partly.createChange('a', { schema: 'uors' });
export const annotated: Project<'comet-full'> = await openProject('.');

// A typed project and its results go wherever untyped ones do.
export const projects: Project[] = [project, mixed, partly, annotated, memoryProject<'spec-driven'>()];
export const inMemory: MemoryProject[] = [project, partly];
export const results: [Status, NextStep, State | undefined] = [status, step, status.state];

// Nothing is inferred from the options, since a project also has the built-in schemas and those on disk.
const untyped = memoryProject({}, { schemas: [schema], plugins: [plugin] });
expectTypeOf(untyped).toEqualTypeOf<MemoryProject>();
expectTypeOf(unwrap(await untyped.status('a'))).toEqualTypeOf<Status>();
expectTypeOf<Parameters<Project['set']>[1]>().toEqualTypeOf<Record<string, unknown>>();
untyped.transition('a', text);
runAgent(untyped, 'a', { schema: 'any', until: text, fields: { any: 1 } } satisfies AgentScript);

// The pure functions.
let parsed = unwrap(parseSchema(schema));
const moved = unwrap(transition(parsed, startWorkflow(parsed), 'start'));
expectTypeOf(moved.to).toEqualTypeOf<'plan' | 'build'>();
transition(parsed, moved, 'archive');
// @ts-expect-error: no such event
transition(parsed, moved, 'strat');
// @ts-expect-error: no such field
startWorkflow(parsed).state.rsik;
transition(unwrap(parseSchema(text)), moved, text);
transition(unwrap(parseSchema({ name: 'a', yaml: text })), moved, text);
parsed = unwrap(parseSchema(defineSchema({ name: 'other', extends: 'comet-full' })));

// Tools.
const tools = agentTools(project);
tools satisfies ToolSet;
tools satisfies Record<ToolName, Tool>;
expectTypeOf(await tools.next.execute({})).toEqualTypeOf<Result<Guide>>();
expectTypeOf(unwrap(await callTool(project, 'transition'))).toExtend<{ from: string; to: string; next?: Guide }>();
expectTypeOf(unwrap(await callTool(project, 'tasks'))).toExtend<string[] | { tasks: string[]; next?: Guide }>();
expectTypeOf(await callTool(project, text)).toEqualTypeOf<Result<unknown>>();
const seen = unwrap(await tools.status.execute({}));
expectTypeOf('changes' in seen ? seen.selected : seen.path).toEqualTypeOf<string | null>();
type Untyped = {
  [Name in ToolName]: Result<unknown> extends Awaited<ReturnType<(typeof tools)[Name]['execute']>> ? Name : never;
};
expectTypeOf<Untyped[ToolName]>().toBeNever();
export const anyTool = <Name extends ToolName>(name: Name) => callTool(project, name);

// Platforms.
declare const custom: Platform;
declare const content: Content;
render(['codex'], content);
install(project, { platforms: ['claude-code', 'Codex', 'zed', custom] });
install(project, { platforms: [text, 'claude'] });
install(project, { platforms: text.split(',') });
install(project, { platforms: [{ id: 'acme', name: 'Acme', skills: ['.acme/skills'] }] });
uninstall(project, { platforms: ['acme'] });
// @ts-expect-error: no such platform
install(project, { platforms: ['claude', custom, 'codx'] });
// @ts-expect-error: no such platform
render(['codx'], content);

// Events.
export function heard(event: ProjectEvent): unknown {
  if (event.event === 'transition') return event.data.to;
  // @ts-expect-error: only a transition has it
  return event.event === 'check' && event.data.to;
}
// @ts-expect-error: no such event
project.trace('a', { events: ['chekc'] });
