// The names of the files in a change's folder.

import { DATA_FOLDER } from '../../base/paths.ts';

export const METADATA_FILE = '.openspec.yaml';

/** How the name of an archived folder starts. */
export const DATE_PREFIX = /^\d{4}-\d\d-\d\d-/;

export const isDeltaPath = (pathInChange: string): boolean => /^specs\/.+\/spec\.md$/s.test(pathInChange);

export const RECORD_FILE = `${DATA_FOLDER}/workflow.json`;

export const recordFile = (folder: string): string => `${folder}/${RECORD_FILE}`;
