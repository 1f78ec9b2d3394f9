// Serves the playground on loopback. The library runs in the page, so the server only hands out files.
// Usage: node examples/browser/run.mjs [port]
import { serve } from '../serve.mjs';

export const { server, url } = await serve(import.meta.dirname, process.argv[2]);
