// SHA-256 from `node:crypto`.

import type { Sha256 } from '@specrail/core';

/** Several times as fast as the portable one in core. `node:crypto` loads on first use, since most reads never hash. */
export const sha256: Sha256 = (content) => process.getBuiltinModule('node:crypto').hash('sha256', content, 'hex');
