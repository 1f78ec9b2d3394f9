// Assembles features into a project. Each method checks its arguments, and then loads its feature.

import { expectArguments } from './base/arguments.ts';
import { FEATURES, type Project } from './features.ts';
import { createEnvironment, ENVIRONMENT, type ProjectOptions } from './store/environment.ts';
import { type Feature, loadFeature } from './store/feature.ts';

type Method = (...given: unknown[]) => Promise<unknown>;

/** `more` are the features that live outside core. */
export function assembleProject(options: ProjectOptions, more: readonly Feature[] = []): Project {
  const env = createEnvironment(options, [...FEATURES, ...more]);
  const project: Record<PropertyKey, unknown> = { [ENVIRONMENT]: env };
  for (const feature of env.features) {
    let methods: Record<string, Method> | undefined;
    for (const [name, signature] of Object.entries(feature.methods ?? {})) {
      project[name] = async (...given: unknown[]): Promise<unknown> => {
        expectArguments(name, given, signature);
        methods ??= (await loadFeature(feature)).methods?.(env) as Record<string, Method>;
        return (methods[name] as Method)(...given);
      };
    }
  }
  return project as unknown as Project;
}
