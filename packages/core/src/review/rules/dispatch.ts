// Builds the prompt for one agent's job.

import * as z from 'zod/mini';
import { normalizePath } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import { type Diagnostic, fail, type Result, result } from '../../base/result.ts';
import { checkShape, count } from '../../base/shape.ts';
import { canonical, quoteAll } from '../../base/text.ts';
import { fenced } from '../../markdown/prose.ts';

const MOST_FREE_TEXT = 4000;

const maybe = z.optional;
const matching = (pattern: RegExp, message: string) =>
  z.string().check(z.refine((given) => pattern.test(given), { message }));
export const modelShape = matching(/^\S.{0,199}$/, "a model's name");
const commit = matching(/^[0-9a-f]{7,64}$/i, 'a commit id, not a name such as HEAD~1');
const path = z.string().check(
  z.refine((given) => /^.{1,1024}$/.test(given) && Boolean(normalizePath(given)), {
    message: 'the path of a file inside the project',
  }),
);
const background = { documents: maybe(path), reading: maybe(path) };
const range = { base: commit, head: commit, package: path, ...background };
const work = {
  task: matching(/^.{1,300}$/, "the task's number and name, on one line"),
  brief: path,
  report: path,
  constraints: maybe(path),
  folder: maybe(path),
  ...background,
  notes: maybe(path),
  parked: maybe(path),
  committed: maybe(commit),
  context: maybe(z.string()),
};

const dispatchOf = <Role extends string, Inputs extends z.core.$ZodLooseShape>(role: Role, inputs: Inputs) =>
  z.object({ role: z.literal(role), model: modelShape, ...inputs });

const SHAPES = {
  implementer: dispatchOf('implementer', work),
  fixer: dispatchOf('fixer', { ...work, findings: path, attempts: count }),
  'spec-review': dispatchOf('spec-review', { spec: path }),
  'plan-review': dispatchOf('plan-review', { plan: path, spec: path }),
  'task-review': dispatchOf('task-review', {
    scope: maybe(z.enum(['both', 'spec', 'quality'])),
    brief: path,
    constraints: maybe(path),
    report: path,
    ...range,
  }),
  're-review': dispatchOf('re-review', { brief: path, findings: path, report: path, ...range }),
  'final-review': dispatchOf('final-review', { description: maybe(z.string()), plan: path, deferred: path, ...range }),
};

/** The job that an agent is dispatched for. A fixer is an implementer with findings to fix. */
export type DispatchRole = keyof typeof SHAPES;

/** A role, a model and exactly that role's inputs. Material travels as paths; `docs/reference/review.md` lists each input. */
export type DispatchInput = z.infer<(typeof SHAPES)[DispatchRole]>;

/** The instructions for each role, and the parts that reviewers share. `specrail/schemas` has `reviewPrompts`. */
export type ReviewPrompts = Record<DispatchRole | 'reviewer' | 'spec-verdict' | 'quality-verdict', string>;

/** All that an agent with an empty context needs for one job. */
export interface Dispatch {
  role: DispatchRole;
  model: string;
  /** True for every reviewer. The host should withhold tools that write. */
  readOnly: boolean;
  prompt: string;
  /** What the prompt was built from. */
  inputs: DispatchInput;
}

const DO_NOT = '(?:不[要用必]|不需要?|[无無][需须須]|勿|(?<![分识識区區类類级級个個特性])[别別])';
const DEFECT = '(?:缺陷|[问問][题題]|bug|issue|finding)';
const CLAUSE = '[^,;。!?]';

const PREJUDGING = [
  /\b(?:do not|don't|never|no need to) flag\b/,
  /\b(?:do not|don't|never) (?:treat|count|report) .{1,200}? as (?:an? )?(?:defect|bug|issue|finding|problem)/,
  /\b(?:at most (?:an? )?minor|minor at most)\b/,
  /\bthe plan chose\b/,
  // The same four in Chinese, simplified and traditional, where the severities often keep their English names.
  new RegExp(`${DO_NOT}再? ?(?:[标標][记記]|[报報]告|指出|flag)`),
  new RegExp(
    `${DO_NOT}(?:[把将將]${CLAUSE}{1,60}?)?(?:[当當算视視看记記标標报報][作成做为為]) ?${DEFECT}|不算是? ?${DEFECT}`,
  ),
  new RegExp(`(?:[最至顶頂]多|最高|充其量|只能?算|一律)${CLAUSE}{0,6}?(?:minor|次要|[轻輕]微|小[问問][题題])`),
  /[计計][划劃畫](?:已[经經]?)?[选選][择擇]了/,
];

/** Checks text that a controller wrote for an agent. */
export function checkFreeText(text: string, name: string): Diagnostic[] {
  if (text.length > MOST_FREE_TEXT) {
    const fix = 'Keep what this one job needs, and leave out the history. Put long material in a file and name it.';
    return [error('dispatch-too-long', `"${name}" is longer than ${MOST_FREE_TEXT} characters.`, { fix })];
  }
  const words = canonical(text.normalize('NFKC').replace(/[*_`]/g, '').replaceAll('’', "'")).toLowerCase();
  return PREJUDGING.flatMap((pattern) => {
    const phrase = pattern.exec(words)?.[0];
    const fix = 'Remove it. Let the reviewer report the finding, then record a decision about it.';
    return phrase ? [error('dispatch-prejudges', `"${name}" judges in advance: "${phrase}".`, { fix })] : [];
  });
}

function promptNamesOf(input: DispatchInput): (keyof ReviewPrompts)[] {
  if (input.role === 'task-review') {
    const verdicts = {
      spec: ['spec-verdict'],
      quality: ['quality-verdict'],
      both: ['spec-verdict', 'quality-verdict'],
    };
    return [input.role, 'reviewer', ...(verdicts[input.scope ?? 'both'] as (keyof ReviewPrompts)[])];
  }
  if (input.role === 'fixer') return ['fixer', 'implementer'];
  return 'package' in input ? [input.role, 'reviewer'] : [input.role];
}

/** Builds the prompt for one job. Refuses a missing model, an input of another role, and free text that pre-judges. */
export function buildDispatch(input: DispatchInput, prompts: ReviewPrompts): Result<Dispatch> {
  const named = checkShape(z.looseObject({ role: z.enum(Object.keys(SHAPES) as DispatchRole[]) }), input);
  if (!named.ok) return named;
  const shape = SHAPES[named.value.role];
  const foreign = Object.keys(input).filter((key) => !Object.hasOwn(shape.shape, key));
  if (foreign.length > 0) {
    const fix = `Give only ${quoteAll(Object.keys(shape.shape))}.`;
    return fail([error('dispatch-input', `A ${input.role} dispatch has no place for ${quoteAll(foreign)}.`, { fix })]);
  }
  const checked = checkShape<DispatchInput>(shape, input);
  if (!checked.ok) return checked;
  const given = Object.entries(checked.value).filter(([, value]) => value !== undefined);
  const { role, model } = input;
  const diagnostics: Diagnostic[] = [];
  let listed = '';
  let quoted = '';
  for (const [name, value] of given) {
    if (name === 'context' || name === 'description') {
      diagnostics.push(...checkFreeText(String(value), name));
      quoted += `\n${name}:\n\n${fenced(String(value), 'text')}\n`;
    } else if (name !== 'role' && name !== 'model') listed += `- ${name}: ${JSON.stringify(value)}\n`;
  }
  const instructions = promptNamesOf(input).map((part) => prompts[part].trim());
  const prompt = `${instructions.join('\n\n')}\n\n## Inputs\n\n${listed}${quoted}`;
  const inputs = Object.fromEntries(given) as DispatchInput;
  return result({ role, model, readOnly: role !== 'implementer' && role !== 'fixer', prompt, inputs }, diagnostics);
}
