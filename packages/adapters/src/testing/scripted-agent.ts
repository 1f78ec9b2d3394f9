import {
  type Archived,
  type Artifact,
  type FieldValue,
  type NextStep,
  type Result,
  SpecrailError,
  unwrap,
} from '@specrail/core';
import { environmentOf, isGlob, markTask, parseTasks, setFrontMatter, suggest } from '@specrail/core/internal';
import { buildDelta } from './builders.ts';
import type { MemoryProject } from './memory-project.ts';

/** How the scripted agent behaves. With none of these, it writes the least that passes. */
export interface AgentScript {
  /** For a change that does not exist yet. */
  schema?: string;
  /** By artifact id: its text, or its files by their paths in the change. */
  artifacts?: Record<string, string | Record<string, string>>;
  /** The value to choose when a guard asks for a field. */
  fields?: Record<string, FieldValue>;
  /** Sees each step first. Return true when you have taken it yourself, as for a guard of your own. */
  onStep?(step: NextStep): unknown;
  /** Stops on reaching this phase, or before the first step that the test picks. */
  until?: string | ((step: NextStep) => boolean);
}

/** What the scripted agent did. */
export interface AgentRun {
  steps: NextStep[];
  /** Absent when it stopped early. */
  archived?: Archived;
}

const MOST_REPEATS = 3;

/**
 * Drives a change by following `next` until it is archived, for any schema. It plays the user too: it gives
 * every approval, and names a check command if the project has none. It fails with what it could not get past.
 */
export async function runAgent(
  project: MemoryProject,
  id: string,
  script: AgentScript = {},
): Promise<Result<AgentRun>> {
  const known = unwrap(await project.listChanges()).some((change) => change.id === id);
  const created = known ? undefined : await project.createChange(id, { schema: script.schema });
  if (created && !created.ok) return created;
  await checkNames(project, id, script);
  const steps: NextStep[] = [];
  const repeats = new Map<string, number>();
  for (;;) {
    const next = await project.next(id);
    if (!next.ok) return next;
    const step = next.value;
    if (
      typeof script.until === 'function'
        ? script.until(step)
        : script.until !== undefined && script.until === step.phase
    ) {
      return { ok: true, value: { steps }, diagnostics: [] };
    }
    const key = `${step.phase} ${step.summary} ${step.unmet[0]?.line}`;
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    if ((repeats.get(key) ?? 0) > MOST_REPEATS) return { ok: false, diagnostics: step.unmet };
    steps.push(step);
    if ((await script.onStep?.(step)) === true) continue;
    if (step.kind === 'archive') {
      const archived = await project.archive(id);
      return archived.ok ? { ...archived, value: { steps, archived: archived.value } } : archived;
    }
    const taken = await take(project, id, step, script, steps.length);
    if (taken && !taken.ok) return taken;
  }
}

/** A misspelt name would be passed over, and the test would then pass for the wrong reason. */
async function checkNames(project: MemoryProject, id: string, { artifacts = {}, until }: AgentScript): Promise<void> {
  const status = await project.status(id);
  if (!status.ok) return;
  const schema = unwrap(await project.showSchema(status.value.schema));
  const check = (kind: string, name: string, entries: { id: string }[]): void => {
    const known = entries.map((entry) => entry.id);
    if (!known.includes(name))
      throw new SpecrailError('misuse', `"${schema.name}" has no ${kind} "${name}". ${suggest(name, known)}`);
  };
  for (const name of Object.keys(artifacts)) check('artifact', name, schema.artifacts);
  if (typeof until === 'string') check('phase', until, schema.phases);
}

async function take(
  project: MemoryProject,
  id: string,
  step: NextStep,
  script: AgentScript,
  turn: number,
): Promise<Result<unknown> | undefined> {
  const { dir } = environmentOf(project);
  const folder = `${dir}/changes/${id}`;
  const textOf = async (path: string): Promise<string> =>
    new TextDecoder().decode((await project.fs.read(path)) ?? undefined);
  switch (step.kind) {
    case 'artifact': {
      const schema = unwrap(await project.showSchema(unwrap(await project.status(id)).schema));
      const artifact = schema.artifacts.find((candidate) => candidate.id === step.artifact) as Artifact;
      const given =
        script.artifacts?.[artifact.id] ??
        sampleText(id, artifact, artifact.id === 'tasks' || artifact.generates === schema.apply?.tracks);
      const files = typeof given === 'string' ? { [samplePath(id, artifact)]: given } : given;
      return void project.fs.put(
        Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text])),
      );
    }
    case 'task': {
      const { file, line } = step.task;
      const text = await textOf(file);
      const task = parseTasks([{ path: file, text }]).tasks.find((candidate) => candidate.line === line);
      return void project.fs.put({
        [file]: task ? markTask(text, task, true) : text,
        [`src/${id}.txt`]: `Work for ${step.task.text}\n`,
      });
    }
    case 'set':
      // "1" fits a text, a whole number and a path alike.
      return project.set(id, { [step.field]: script.fields?.[step.field] ?? step.values?.[0] ?? '1' });
    case 'write': {
      const path = step.path ?? `${folder}/${step.field}.md`;
      const text = `${(await textOf(path)) || '# Notes\n'}\nWritten at step ${turn}.\n`;
      project.fs.put({ [path]: step.frontMatter ? setFrontMatter(text, step.frontMatter) : text });
      return step.path === undefined && step.field ? project.set(id, { [step.field]: path }) : undefined;
    }
    case 'check':
      return project.runChecks(id, { checks: step.checks });
    case 'approval':
      return project.approve(id, step.approval, { by: 'scripted user' });
    case 'handoff':
      return project.handoff(id);
    case 'transition':
      return project.transition(id, step.event);
    default: {
      if (step.unmet[0]?.code !== 'checks-missing') return { ok: false, diagnostics: step.unmet };
      const config = `${dir}/config.yaml`;
      return void project.fs.put({ [config]: `${await textOf(config)}\nchecks:\n  test: run the tests\n` });
    }
  }
}

function samplePath(id: string, { generates }: Artifact): string {
  if (!isGlob(generates)) return generates;
  if (generates.startsWith('specs/')) return `specs/${id}/spec.md`;
  return generates
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replaceAll('**/', '')
    .replaceAll('**', '*.md')
    .replace(/\[(.)[^\]]*\]/g, '$1')
    .replace(/[*?]/g, 'a');
}

function sampleText(id: string, { id: name, generates, checks = {} }: Artifact, isTaskList: boolean): string {
  if (generates.startsWith('specs/'))
    return buildDelta({ purpose: `Covers all that the change ${id} makes the system do for its users.`, added: [id] });
  if (/\.(?:json|ya?ml)$/.test(generates)) return '{}\n';
  const sections = (checks.headings ?? []).map((heading) => `## ${heading}\n\nDone.\n`);
  const tasks = isTaskList ? ['## 1. Work\n\n- [ ] 1.1 Build it\n  - Verify: run the tests\n'] : [];
  return [
    `# ${name}\n\nWritten by the scripted agent.\n`,
    ...sections,
    ...tasks,
    ...(checks.verdict ? [`Verdict: ${checks.verdict.pass[0]}\n`] : []),
  ].join('\n');
}
