// Sets keys of a YAML file in place.

import { isMap, isNode, isScalar, isSeq, parseDocument, stringify } from 'yaml';
import { memoByText } from '../memo.ts';
import { applyEdits, type Edit, lineEndAt, plainText, withLineEnd } from '../text.ts';

const printed = memoByText((text) => stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd());

/** A value on one line, quoted only where YAML would misread it. */
export function yamlScalar(value: unknown): string {
  if (typeof value !== 'string' || /[\r\n]/.test(value)) return JSON.stringify(value);
  return printed(value);
}

const documentOf = memoByText((text) => parseDocument(text, { uniqueKeys: false }));

/** Sets top-level keys of valid YAML in place. Comments, order, other keys, line ends and a byte-order mark stay. */
export function setYamlKeys(original: string, values: Record<string, unknown>): string {
  const text = plainText(original);
  const document = documentOf(text);
  const map = isMap(document.contents) ? document.contents : undefined;
  const edits: Edit[] = [];
  const indent = map && !map.flow ? ' '.repeat(map.range[0] - text.slice(0, map.range[0]).lastIndexOf('\n') - 1) : '';
  let appended = '';
  for (const [name, value] of Object.entries(values)) {
    const pair = map?.items.findLast(({ key }) => isScalar(key) && key.value === name);
    const range = isNode(pair?.value) ? pair.value.range : undefined;
    if (!range) {
      appended += map?.flow
        ? `${yamlScalar(name)}: ${JSON.stringify(value)}, `
        : `${indent}${yamlScalar(name)}: ${yamlScalar(value)}\n`;
      continue;
    }
    const [start, end] = [range[0], range[0] + text.slice(range[0], range[1]).trimEnd().length];
    // A list may stand level with its key, and no other value may.
    const lead = text[start - 1] === ':' || (isSeq(pair?.value) && !pair.value.flow) ? ' ' : '';
    const spaced = `${lead}${map?.flow ? JSON.stringify(value) : yamlScalar(value)}${text[end] === '#' ? ' ' : ''}`;
    edits.push({ start, end, text: spaced });
  }
  if (appended) {
    const at = map?.flow ? map.range[0] + 1 : (/^\.\.\.(?:\s|$)/m.exec(text)?.index ?? text.length);
    edits.push({ start: at, end: at, text: (map?.flow || at === 0 || text[at - 1] === '\n' ? '' : '\n') + appended });
  }
  const edited = applyEdits(
    text,
    edits.sort((a, b) => a.start - b.start),
  );
  return (original.startsWith('\ufeff') ? '\ufeff' : '') + withLineEnd(edited, lineEndAt(original));
}
