// The guards on one file.

import * as z from 'zod/mini';
import { isWithin } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';
import { object } from '../../base/shape.ts';
import { frontMatterText } from '../../markdown/front-matter.ts';
import { parseTasks, publicTask } from '../../markdown/tasks.ts';
import { isUnwritten } from '../../markdown/template.ts';
import { withUnreadBoxes } from '../../markdown/unread-boxes.ts';
import { severityShape, value, verdictShape } from '../../schema/rules/definition.ts';
import { fileArguments, namesOneFile } from '../../schema/rules/guard-arguments.ts';
import { isProse } from '../../schema/rules/path-patterns.ts';
import type { FactsWith, GivenFacts } from '../../workflow/rules/facts.ts';
import { builtInGuard, type Need, needing } from '../../workflow/rules/guard.ts';
import { checkContent } from './content-checks.ts';
import { fileOf } from './guarded-paths.ts';
import { fieldPaths } from './state.ts';
import { listName, planTasks } from './tasks/plan-tasks.ts';
import { openTasks } from './tasks/task-guards.ts';

/** Source, an artifact, another field's file, or one of the change's hidden files. */
const isBorrowed = (
  { artifacts, schema, state, folder }: FactsWith<'artifacts'>,
  path: string,
  field: unknown,
): boolean =>
  !(isProse(path) || isWithin(folder, path)) ||
  path.startsWith(`${folder}/.`) ||
  artifacts.some(({ files, after }) => !after && files.includes(path)) ||
  fieldPaths(schema, state).some(([name, other]) => name !== field && other === path);

export const fileGuard = builtInGuard({
  args: object({
    ...fileArguments,
    /** The values that the file's front matter must have. `$id` stands for the change's id. */
    frontMatter: z.optional(z.record(z.string(), value)),
    /** When true, the file must be a document of its own: not code, a planning artifact or the file of another field. */
    own: z.optional(z.boolean()),
    /** When true, the guard also passes if the file is absent or empty. */
    ifPresent: z.optional(z.boolean()),
    /** The file must have a `Verdict: …` line that passes. List the words under `pass` and `fail`, as in an artifact's `checks.verdict`. */
    verdict: z.optional(verdictShape),
    /** The file may list no finding with one of these severities, as in an artifact's `checks.blockingFindings`. */
    blockingFindings: z.optional(z.array(severityShape)),
  }).check(namesOneFile),
  reads: ['files', 'artifacts'],
  judge(facts, args) {
    const path = fileOf(facts, args);
    const text = path === undefined ? undefined : facts.files[path];
    if (args.ifPresent && (text === undefined || isUnwritten(text, path ?? ''))) return [];
    const entries = Object.entries(args.frontMatter ?? {});
    const frontMatter = Object.fromEntries(
      entries.map(([key, value]) => [key, String(value).replaceAll('$id', facts.change)]),
    );
    const need: Need = {
      kind: 'write',
      path,
      field: args.field,
      frontMatter: entries.length > 0 ? frontMatter : undefined,
    };
    if (path === undefined)
      return [
        needing(
          need,
          error('file-missing', `"${args.field}" names no file yet.`, {
            fix: `Write the file, and set "${args.field}" to its path.`,
          }),
        ),
      ];
    if (args.own && isBorrowed(facts, path, args.field)) {
      const fix = `Write a file of its own, and set "${args.field}" to its path.`;
      const unmet = error('file-missing', `"${args.field}" names a file that has another job.`, { file: path, fix });
      return [needing({ ...need, path: undefined }, unmet)];
    }
    if (text === undefined || isUnwritten(text, path)) {
      return [
        needing(
          need,
          error('file-missing', `This file is ${text === undefined ? 'absent' : 'empty, or has only headings'}.`, {
            file: path,
            fix: args.field ? `Write it, or set "${args.field}" to the right path.` : 'Write it.',
          }),
        ),
      ];
    }
    const { verdict, blockingFindings } = args;
    // What a finished report objects to is mended in the work, not by writing the report again.
    const content = checkContent({ verdict, blockingFindings }, path, text).map((fault) =>
      fault.code === 'artifact-content' ? needing(need, fault) : fault,
    );
    const lacking = Object.entries(frontMatter).flatMap(([key, value]) =>
      frontMatterText(text, key) === value
        ? []
        : needing(
            need,
            error('file-front-matter', `The front matter lacks "${key}: ${value}".`, {
              file: path,
              line: 1,
              fix: 'Add it between "---" lines at the top.',
            }),
          ),
    );
    return [...lacking, ...content];
  },
});

/** An artifact is written as one, by its role and from its instructions. */
export function needToWrite({ schema, folder }: GivenFacts, path: string | undefined, field?: string): Need {
  const artifact = schema.artifacts.find(({ generates }) => `${folder}/${generates}` === path);
  return artifact ? { kind: 'artifact', artifact: artifact.id } : { kind: 'write', path, field };
}

export const fileStale = (file: string | undefined): Diagnostic =>
  error('file-stale', 'This file is unchanged since the work was sent back.', {
    file,
    fix: 'Check the work again, and write what you find.',
  });

export const fileRewritten = builtInGuard({
  args: object(fileArguments).check(namesOneFile),
  reads: ['spentFiles'],
  judge(facts, args) {
    const path = fileOf(facts, args);
    if (path === undefined || !facts.spentFiles.includes(path)) return [];
    return [needing(needToWrite(facts, path, args.field), fileStale(path))];
  },
});

export const fileTasksDone = builtInGuard({
  args: object(fileArguments).check(namesOneFile),
  reads: ['files'],
  judge(facts, args) {
    const path = fileOf(facts, args);
    if (path === undefined) return [];
    const file = { path, text: facts.files[path] ?? '' };
    const unread = withUnreadBoxes([file], parseTasks([file]).tasks).filter((box) => box.unread);
    return openTasks([...planTasks(file, listName(facts, path)).map(publicTask), ...unread]);
  },
});
