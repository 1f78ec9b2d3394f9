// Fits whole files into a budget of bytes.

import { encode, plainText } from '../../base/text.ts';
import { literal } from '../../markdown/literal.ts';
import { fenced } from '../../markdown/prose.ts';

export interface PackSource {
  path: string;
  reason?: string;
  /** Null for a file that is only to be listed. */
  text: string | null;
}

/** Files as one text for a prompt. */
export interface PackedFiles {
  /** Never longer than the budget, in UTF-8 bytes. */
  text: string;
  /** The files that are in it, each whole. */
  included: string[];
  /** The files that did not fit. The text lists them by path, as far as there is room. */
  overflow: string[];
}

const size = (text: string): number => encode(text).length;

/** The leading lines that fit a budget. */
function linesWithin(lines: readonly string[], maxBytes: number): string[] {
  let room = maxBytes;
  const past = lines.findIndex((line) => {
    room -= size(line);
    return room < 0;
  });
  return lines.slice(0, past === -1 ? undefined : past);
}

const LEFT_OUT = 'These files did not fit here. Read them yourself:\n';
const more = (count: number): string => `- and ${count} more\n`;

/** Takes files whole and in order, passing over those that do not fit. `opening` goes first. */
export function packFiles(opening: string, sources: readonly PackSource[], maxBytes: number): PackedFiles {
  const head = linesWithin(opening.split(/(?<=\n)/), maxBytes).join('');
  const parts = sources.map(({ path, reason, text }) => {
    // Paths are quoted, not escaped, since the reader must be able to open them as they stand.
    const name = `${JSON.stringify(path)}${reason ? ` (${literal(reason)})` : ''}`;
    const block = text === null ? null : `## ${name}\n\n${fenced(plainText(text))}\n\n`;
    return { path, block, bytes: block === null ? Infinity : size(block), listing: `- ${name}\n` };
  });
  const budget = maxBytes - size(head);
  const allFit = parts.reduce((sum, { bytes }) => sum + bytes, 0) <= budget;
  // Room to name every file is set aside first, so that a long file cannot push the others out unseen.
  let room = allFit ? budget : parts.reduce((left, { listing }) => left - size(listing), budget - size(LEFT_OUT));
  const packed: PackedFiles = { text: head, included: [], overflow: [] };
  const listings: string[] = [];
  for (const { path, block, bytes, listing } of parts) {
    const cost = allFit ? bytes : bytes - size(listing);
    if (cost <= room) {
      room -= cost;
      packed.text += block;
      packed.included.push(path);
    } else {
      packed.overflow.push(path);
      listings.push(listing);
    }
  }
  if (listings.length === 0) return packed;
  const shown = room >= 0 ? listings : linesWithin(listings, budget - size(LEFT_OUT + more(listings.length)));
  const rest = shown.length < listings.length ? [more(listings.length - shown.length)] : [];
  return { ...packed, text: packed.text + linesWithin([LEFT_OUT, ...shown, ...rest], budget).join('') };
}
