// More than half of the hook's code, and most writes never need it. The build has the hook require it on first use.
export { braceExpand, Minimatch } from 'minimatch';
