// Stands for minimatch in the hook. It is larger than the rest of the hook, and most writes never need it.

type Glob = typeof import('../glob.ts');

// Matching is synchronous, so `import()` will not do.
const load = (): Glob => require('../glob.ts');

export const braceExpand: Glob['braceExpand'] = (...given) => load().braceExpand(...given);

export function Minimatch(...given: ConstructorParameters<Glob['Minimatch']>): InstanceType<Glob['Minimatch']> {
  return new (load().Minimatch)(...given);
}
