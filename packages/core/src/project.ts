// Assembles features into a project. Each method checks its arguments, and then loads its feature.

import { expectArguments } from './base/arguments.ts';
import { FEATURES, type Project } from './features.ts';
import { createEnvironment, ENVIRONMENT, type Environment, type EnvironmentOptions } from './store/environment.ts';
import { builtInGuardNames, type Feature, loadFeature } from './store/feature.ts';

type Method = (...given: unknown[]) => Promise<unknown>;

/** Gives the function that binds these features' methods to an environment. */
function binderOf(features: readonly Feature[]): (env: Environment) => Project {
  const signatures = features.flatMap((feature) =>
    Object.entries(feature.methods ?? {}).map(([name, signature]) => ({ feature, name, signature })),
  );
  // Filling in a copy of this is several times as fast as growing an object key by key.
  const blank = { ...Object.fromEntries(signatures.map(({ name }) => [name, undefined])), [ENVIRONMENT]: undefined };
  return (env) => {
    const project: Record<PropertyKey, unknown> = { ...blank };
    project[ENVIRONMENT] = env;
    for (const { feature, name, signature } of signatures) {
      project[name] = async (...given: unknown[]): Promise<unknown> => {
        expectArguments(name, given, signature);
        const methods = (await loadFeature(feature)).methods?.(env) as Record<string, Method>;
        return (methods[name] as Method)(...given);
      };
    }
    return project as unknown as Project;
  };
}

/** Gives the function that makes projects of core's features and `more`. A host may open one for every call. */
export function projectMaker(more: readonly Feature[] = []): (options: EnvironmentOptions) => Project {
  const features: readonly Feature[] = [...FEATURES, ...more];
  const guardNames = builtInGuardNames(features);
  const bind = binderOf(features);
  return (options) => bind(createEnvironment(options, features, guardNames));
}

/** A project with another one's rules, as for a second checkout of it. */
export const projectIn = (env: Environment): Project => binderOf(env.features)(env);
