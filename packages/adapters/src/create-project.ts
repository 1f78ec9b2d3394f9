// Makes a project on the caller's ports.

import type { ProjectOptions } from '@specrail/core';
import { sha256 } from '@specrail/core/internal';
import { makeProject, type Project } from './project.ts';
import type { AnySchema } from './typed-schemas.ts';

/** Makes a project on the given ports. `openProject` and `memoryProject` supply them for you. */
export const createProject = <S extends AnySchema = AnySchema>(options: ProjectOptions): Project<S> =>
  makeProject({ ...options, sha256: options?.sha256 ?? sha256 }) as unknown as Project<S>;
