const { ROUNDS = '1' } = process.env;
if (!/^[1-9]\d*$/.test(ROUNDS)) throw new Error(`ROUNDS must be a whole number above 0, and is "${ROUNDS}".`);

/** How many rounds a seeded random test plays. `ROUNDS=10 npm test` plays ten times as many. */
export const rounds = (usual: number): number => usual * Number(ROUNDS);
