// The glob matcher as a program of its own, which the hook requires on first use.

export { braceExpand, Minimatch } from 'minimatch';
