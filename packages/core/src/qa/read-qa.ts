import * as z from 'zod/mini';
import { type Diagnostic, orRefuse } from '../base/result.ts';
import { checkShape } from '../base/shape.ts';
import { parseYaml } from '../base/yaml.ts';
import type { Session } from '../store/session.ts';
import { type QaSettings, qaSettingsOf, qaShape } from './rules/qa-settings.ts';

const file = '.superharness/config.yaml';
const shape = z.looseObject({ qa: z.optional(qaShape) });

/** From `config.yaml`, then from Superharness's. The warnings of the second go to `notes`. */
export async function qaSettings(session: Session, notes?: Diagnostic[]): Promise<QaSettings> {
  const { qa } = await session.config();
  const text = qa?.services ? null : await session.files.text(file);
  if (text === null) return qaSettingsOf(qa);
  const { data, lineOf } = orRefuse(parseYaml(text, file));
  return qaSettingsOf(qa, orRefuse(checkShape(shape, data ?? {}, { file, lineOf }), notes).qa);
}

export const qaServiceNames = async (session: Session): Promise<string[]> =>
  (await qaSettings(session)).services.map(({ name }) => name);
