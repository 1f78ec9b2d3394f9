// The public workspace functions.

export { type CreateWorkspaceOptions, createWorkspace } from './create.ts';
export { findWorkspace, listWorkspaces } from './find.ts';
export { type FinishedWorkspace, type FinishWorkspaceOptions, finishWorkspace, verifyWorkspace } from './finish.ts';
export type { Workspace } from './workspace.ts';
