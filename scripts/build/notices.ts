// Writes the licences of the packages whose code is in the built files.

import type { Plugin } from 'rolldown';
import { licencesOf } from './licences.ts';

const PREFACE = 'These packages are bundled here. Each program that `install` writes lists its own at its end.';

export const notices: Plugin = {
  name: 'notices',
  generateBundle(_, bundle) {
    const files = Object.values(bundle)
      .flatMap((file) => (file.type === 'chunk' ? Object.entries(file.modules) : []))
      .flatMap(([id, { renderedLength }]) => (renderedLength > 0 ? id : []));
    this.emitFile({
      type: 'asset',
      fileName: 'THIRD-PARTY-NOTICES.txt',
      source: `${[PREFACE, ...licencesOf(files)].join('\n\n----\n\n')}\n`,
    });
  },
};
