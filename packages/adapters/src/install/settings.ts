// Merges our values into a settings file, and takes them out again.

import { defined, isRecord, pathText } from '@specrail/core/internal';
import type { RenderedSettings, Setting } from '../platforms/output.ts';
import type { Syntax } from '../platforms/platform.ts';
import { type Editor, isSame, type Keys, refuseSettings, valueAt, withValue } from './editor.ts';
import type { Reconciled, ReconcileOptions, SettingsRecord } from './records.ts';

export async function loadEditor(syntax: Syntax): Promise<Editor> {
  if (syntax === 'toml') return (await import('./toml-editor.ts')).tomlEditor;
  return (await import('./json-editor.ts')).jsonEditor(syntax === 'jsonc');
}

const isEmpty = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;
const isSamePlace = (a: Setting, b: Setting): boolean => isSame(a.keys, b.keys) && a.marker === b.marker;
export const holds = (value: unknown, marker: string): boolean =>
  value === marker ||
  (typeof value === 'object' && value !== null && Object.values(value).some((inner) => holds(inner, marker)));

/**
 * A group of hooks with only our handler in it. A client's own editor adds the user's handlers to the group that has
 * their matcher, which may be ours. `sharedAt` then says where in the group our handler is.
 */
export function ownPart(item: unknown, marker: string | undefined): { value: unknown; sharedAt?: Keys } {
  if (marker === undefined || !isRecord(item)) return { value: item };
  for (const [key, list] of Object.entries(item)) {
    if (!Array.isArray(list) || list.length < 2) continue;
    const index = list.findIndex((handler) => isRecord(handler) && holds(handler, marker));
    if (index >= 0) return { value: { ...item, [key]: [list[index]] }, sharedAt: [key, index] };
  }
  return { value: item };
}

/** A settings file under edit. It notes the containers that it makes or fills, so that they can be put back. */
class SettingsFile {
  constructor(
    public text: string,
    public containers: SettingsRecord['containers'],
    private readonly editor: Editor,
  ) {}

  at(keys: Keys): unknown {
    return valueAt(this.editor.parse(this.text), keys);
  }

  /** Where a setting stands now, whatever its value. */
  find({ keys, marker }: Setting): Keys | undefined {
    const found = this.at(keys);
    if (marker === undefined) return found === undefined ? undefined : keys;
    const index = Array.isArray(found) ? found.findIndex((item) => holds(item, marker)) : -1;
    return index < 0 ? undefined : [...keys, index];
  }

  add({ keys, value, marker }: Setting): void {
    const path = marker === undefined ? keys : [...keys, (this.at(keys) as unknown[] | undefined)?.length ?? 0];
    for (let depth = 0; depth < path.length; depth++) {
      const container = keys.slice(0, depth);
      const found = this.at(container);
      const isList = depth === keys.length;
      const isNoted = this.containers.some((noted) => isSame(noted.keys, container));
      if (found === undefined) {
        if (!isNoted) this.containers.push({ keys: container });
        this.set(container, isList ? [] : {});
      } else if (isList ? !Array.isArray(found) : !isRecord(found)) {
        refuseSettings(
          `${depth ? `"${pathText(container)}"` : 'The content'} must be ${isList ? 'a list' : 'a mapping'}.`,
        );
      } else if (isEmpty(found) && !isNoted) {
        this.containers.push({ keys: container, padding: this.editor.padding?.(this.text, container) ?? '' });
      }
    }
    this.set(path, value);
  }

  /** Adds a value, or removes it when given undefined. An edit that changes anything else is refused. */
  set(keys: Keys, value: unknown): void {
    const { editor, text } = this;
    this.text = value === undefined ? editor.remove(text, keys) : editor.add(text, keys, value);
    const [found, expected] = [editor.parse(this.text), withValue(editor.parse(text), keys, value)];
    // In TOML, a table with no header of its own goes with its last member.
    for (let outer = keys.slice(0, -1); outer.length > 0; outer = outer.slice(0, -1))
      if (isEmpty(valueAt(expected, outer)) && valueAt(found, outer) === undefined)
        withValue(expected, outer, undefined);
    if (!isSame(found, expected)) {
      refuseSettings(`"${pathText(keys)}" cannot be edited without changing something else. A key may stand twice.`);
    }
  }

  /** Takes out a setting, with the copies of it that a merge in git has made. The user's handlers beside it stay. */
  remove(setting: Setting): void {
    const partAt = (keys: Keys | undefined) => ownPart(keys && this.at(keys), setting.marker);
    const { value } = partAt(this.find(setting));
    for (let keys = this.find(setting); keys && isSame(partAt(keys).value, value); keys = this.find(setting))
      this.set([...keys, ...(partAt(keys).sharedAt ?? [])], undefined);
  }

  /** Puts the containers that are empty again back as they were, innermost first. */
  restore(fromDepth: number): void {
    for (const noted of this.containers.toSorted((a, b) => b.keys.length - a.keys.length)) {
      const { keys, padding } = noted;
      if (keys.length < fromDepth || !isEmpty(this.at(keys))) continue;
      if (padding !== undefined) this.text = this.editor.pad?.(this.text, keys, padding) ?? this.text;
      else if (!this.editor.hasComment?.(this.text, keys)) this.set(keys, undefined);
      this.containers = this.containers.filter((other) => other !== noted);
    }
  }
}

/** Merges our values into a settings file and takes out those no longer wanted. All else keeps its bytes. */
export function reconcileSettings(
  text: string | null,
  wanted: RenderedSettings | undefined,
  written: SettingsRecord | undefined,
  { overwrite }: ReconcileOptions,
  editor: Editor,
): Reconciled<SettingsRecord> {
  const previous = text === null ? undefined : written;
  const file = new SettingsFile(text ?? editor.blank ?? '', [...(previous?.containers ?? [])], editor);
  const hasPlace = ({ keys, marker }: Setting): boolean =>
    !wanted?.joinsOnly || file.at(marker === undefined ? keys.slice(0, -1) : keys) !== undefined;
  const [old, next] = [previous?.entries ?? [], wanted?.entries.filter(hasPlace) ?? []];
  let base = previous?.base;
  if (wanted?.base && isEmpty(file.at([]) ?? {})) {
    base = wanted.base;
    for (const [key, value] of Object.entries(base)) file.add({ keys: [key], value });
  }
  const entries: Setting[] = [];
  const kept: string[] = [];
  for (const place of [...old.filter((one) => !next.some((other) => isSamePlace(one, other))), ...next]) {
    const [ours, goal] = [old, next].map((list) => list.find((one) => isSamePlace(one, place)));
    const keys = file.find(place);
    const found = ownPart(keys && file.at(keys), place.marker).value;
    if (goal && isSame(found, goal.value)) entries.push(goal);
    else if (keys && !overwrite && !isSame(found, ours?.value)) {
      kept.push(`The setting "${pathText(keys)}"`);
      if (ours) entries.push(ours);
    } else {
      file.remove(place);
      if (!goal) continue;
      file.add(goal);
      entries.push(goal);
    }
  }
  file.restore(1);
  const madeFile = previous?.madeFile ?? text === null;
  const syntax = wanted?.syntax ?? written?.syntax ?? 'json';
  if (entries.length > 0) {
    return { text: file.text, record: defined({ syntax, madeFile, base, entries, containers: file.containers }), kept };
  }
  // Whatever the user has added since needs the base, such as a format version.
  if (base && isSame(file.at([]), base)) for (const key of Object.keys(base)) file.set([key], undefined);
  file.restore(0);
  return { text: madeFile && !file.text.trim() ? null : file.text, kept };
}
