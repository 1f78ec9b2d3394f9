/** How many rounds a seeded random test plays. `ROUNDS=10 npm test` plays ten times as many, the usual ones first. */
export const rounds = (usual: number): number => usual * Number(process.env.ROUNDS ?? 1);
