// SHA-256 that runs anywhere.

import { sha256 as digest } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { encode } from './text.ts';

/** SHA-256 as lower-case hex. Text is hashed as UTF-8. */
export type Sha256 = (content: string | Uint8Array) => string;

export const sha256: Sha256 = (content) => bytesToHex(digest(typeof content === 'string' ? encode(content) : content));
