// The names of the files in a change's folder.

import { DATA_FOLDER } from '../../base/paths.ts';

export const METADATA_FILE = '.openspec.yaml';

/** How the name of an archived folder starts. */
export const DATE_PREFIX = /^\d{4}-\d\d-\d\d-/;

export const isDeltaPath = (pathInChange: string): boolean => /^specs\/.+\/spec\.md$/s.test(pathInChange);

/** Where release 0.1 kept a change's record. It is still read, so it is still protected. */
export const OLD_RECORD_FILE = `${DATA_FOLDER}/workflow.json`;

/** What the user asked for, in their words. */
export const REQUEST_FILE = 'request.md';

/** Why a change was given up. */
export const ABANDONED_FILE = 'abandoned.md';
