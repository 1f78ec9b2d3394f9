import type { Session } from '@specrail/core/internal';
import type { Content } from '@specrail/schemas';
import type { Choices } from './manifest.ts';

/** The built-in content with the user's own laid over it. */
export async function contentFor(_session: Session, { content: own = {} }: Choices): Promise<Content> {
  const builtIn: Content = { skills: [], commands: [], agents: [], rule: '', bootstrap: '' };
  return {
    skills: laterWins([...builtIn.skills, ...(own.skills ?? [])], ({ name }) => name),
    commands: laterWins([...builtIn.commands, ...(own.commands ?? [])], ({ id }) => id),
    agents: laterWins([...builtIn.agents, ...(own.agents ?? [])], ({ name }) => name),
    rule: own.rule ?? builtIn.rule,
    bootstrap: own.bootstrap ?? builtIn.bootstrap,
  };
}

const laterWins = <T>(items: T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
