// Tells a role from a slip of the keyboard, which would otherwise lift that role's limits.

import { error } from '../base/report.ts';
import { type Diagnostic, refuse } from '../base/result.ts';
import { suggest } from '../base/suggest.ts';
import { findSchema, schemaNames } from '../schema/catalog.ts';
import type { Schema } from '../schema/rules/definition.ts';
import type { Session } from '../store/session.ts';

export const isRoleName = (role: string): boolean => /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(role);

const rolesIn = (schemas: readonly Schema[]): string[] => schemas.flatMap(({ roles }) => roles.map(({ id }) => id));

/**
 * Undefined for a role that is built in, has a manifest, or is declared by one of the schemas in play. Where those
 * declare none, any schema's will do. Otherwise, the roles that there are.
 */
export async function rolesOtherThan(
  session: Session,
  role: string,
  inPlay: readonly Schema[],
): Promise<string[] | undefined> {
  const declared = rolesIn(inPlay);
  const known = new Set([...declared, ...session.env.features.flatMap(({ roles = [] }) => roles)]);
  if (known.has(role)) return undefined;
  for (const name of declared.length > 0 ? [] : await schemaNames(session)) {
    const found = await findSchema(session, name);
    for (const id of found.ok ? rolesIn([found.value.schema]) : []) known.add(id);
  }
  const holders = isRoleName(role) ? await session.files.foldersWith(session.changesFolder, `${role}.jsonl`) : [];
  return known.has(role) || holders.length > 0 ? undefined : [...known];
}

export const unknownRole = (role: string, known: readonly string[]): Diagnostic =>
  error('role-unknown', `There is no role "${role}".`, { fix: suggest(role, known) });

export async function requireRole(session: Session, role: string, inPlay: readonly Schema[]): Promise<void> {
  const known = await rolesOtherThan(session, role, inPlay);
  if (known) refuse(unknownRole(role, known));
}
