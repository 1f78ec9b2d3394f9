// Loads the code that asks the user, which is large, for the few calls that need it.

import { onDemand } from '@specrail/core/internal';

export const consent = onDemand(() => import('./consent.ts'));

export const checksNamed = onDemand(() => import('./checks-named.ts'));
