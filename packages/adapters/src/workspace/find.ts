// Lists workspaces, and finds one by name.

import type { Project, Result } from '@specrail/core';
import { orRefuse } from '@specrail/core/internal';
import { named, theOneNamed, workspacesOf } from './decide.ts';
import { inRepository } from './survey.ts';
import type { Workspace } from './workspace.ts';

export const listWorkspaces = (project: Project): Promise<Result<Workspace[]>> =>
  inRepository(project, async ({ survey }) => workspacesOf(survey).map(({ workspace }) => workspace));

export const findWorkspace = (project: Project, name?: string): Promise<Result<Workspace | null>> =>
  inRepository(project, async ({ survey }) => {
    if (name === undefined)
      return workspacesOf(survey).find(({ checkout }) => checkout === survey.here)?.workspace ?? null;
    return named(survey, name).length === 0 ? null : orRefuse(theOneNamed(survey, name)).workspace;
  });
