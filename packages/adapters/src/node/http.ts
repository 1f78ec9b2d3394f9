// The HTTP port for Node.

import type { HttpPost } from '@specrail/core';

/** The HTTP port on Node's `fetch`. `headers`, such as `authorization`, go to every configured endpoint. */
export function nodeHttp({ headers }: { headers?: Record<string, string> } = {}): HttpPost {
  return async (url, json, { timeoutMs, maxBytes, signal }) => {
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json', ...headers },
        body: json,
        redirect: 'manual',
        signal: signal ? AbortSignal.any([timeout, signal]) : timeout,
      });
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of response.body ?? []) {
        size += chunk.length;
        if (size > maxBytes) return { failure: `the reply is over ${maxBytes} bytes`, timedOut: false };
        chunks.push(chunk);
      }
      return { status: response.status, body: Buffer.concat(chunks) };
    } catch (thrown) {
      // The messages of fetch can quote the address or a header, so only the code is passed on.
      const { name, cause } = thrown as Error & { cause?: { code?: string } };
      return { failure: cause?.code ?? name, timedOut: timeout.aborted };
    }
  };
}
