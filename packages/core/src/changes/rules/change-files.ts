import { DATA_FOLDER } from '../../base/paths.ts';
import { error } from '../../base/report.ts';
import type { Diagnostic } from '../../base/result.ts';

export const METADATA_FILE = '.openspec.yaml';

/** How the name of an archived folder starts. */
export const DATE_PREFIX = /^\d{4}-\d\d-\d\d-/;

export const isDeltaPath = (pathInChange: string): boolean => /^specs\/.+\/spec\.md$/s.test(pathInChange);

export const sourceUnknown = (): Diagnostic =>
  error('source-unknown', 'The source tree could not be read, so nothing can be said about it.', {
    fix: 'Mend what "git status" reports.',
  });

export const RECORD_FILE = `${DATA_FOLDER}/workflow.json`;

export const recordFile = (folder: string): string => `${folder}/${RECORD_FILE}`;
