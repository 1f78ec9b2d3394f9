// The HTTP port, through which QA services are called.

/** The bounds of one request. */
export interface HttpOptions {
  /** For the whole exchange, the reading of the reply included. */
  timeoutMs: number;
  /** A longer reply is a failure, and is not read to its end. */
  maxBytes: number;
  signal?: AbortSignal;
}

/** A reply of any status, or why none came. `failure` must not hold the address, which may carry a token. */
export type HttpOutcome = { status: number; body: Uint8Array } | { failure: string; timedOut: boolean };

/** Posts JSON to an address that the project's configuration names. It follows no redirect. */
export type HttpPost = (url: string, json: string, options: HttpOptions) => Promise<HttpOutcome>;
