import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

export const MODEL_URL = 'http://127.0.0.1:18080';

/**
 * A model that follows scripts. A script is a generator function. It gets its first request, yields replies, and is
 * resumed with the request that follows each: `{ raw, tools, result }`.
 */
export async function startModel(wire, log) {
  let actors = [];
  let replies = 0;

  function reply(raw) {
    const body = JSON.parse(raw);
    const tools = wire.tools(body);
    // A request without tools is the client's own, for a title or a summary.
    const actor = tools.length > 0 && actors.find(({ marker }) => raw.includes(marker));
    const id = `call_${replies++}`;
    if (!actor) return { id, text: 'Done.' };
    const request = { raw, tools, result: actor.awaits && wire.result(body, actor.awaits) };
    let next;
    try {
      actor.steps ??= actor.script(request);
      const { value, done } = actor.steps.next(request);
      actor.isDone = done;
      next = value;
    } catch (thrown) {
      actor.failure = thrown;
    }
    actor.awaits = next?.name && id;
    return { id, text: 'Done.', ...next };
  }

  const server = createServer(async (request, response) => {
    const raw = await readText(request);
    if (!raw || /count_?tokens/i.test(request.url)) return response.end('{"input_tokens":1,"totalTokens":1}');
    // Gemini's loop detector, in a long turn.
    if (request.url.endsWith(':generateContent'))
      return response.end(JSON.stringify({ candidates: [{ content: { role: 'model', parts: [{ text: '{}' }] } }] }));
    const answer = reply(raw);
    appendFileSync(log, `{"request":${JSON.stringify(JSON.parse(raw))},"reply":${JSON.stringify(answer)}}\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(wire.stream(answer).join(''));
  });
  const { hostname, port } = new URL(MODEL_URL);
  await once(server.listen(Number(port), hostname).unref(), 'listening');

  /** Runs `session`. A request goes to the first script whose key it holds, and each script must reach its end. */
  return async function play(scripts, session) {
    actors = Object.entries(scripts).map(([marker, script]) => ({ marker, script }));
    const output = await session();
    for (const { failure } of actors) if (failure) throw failure;
    for (const { script, isDone } of actors) if (!isDone) throw new Error(`The script ${script.name} did not end.`);
    actors = [];
    return output;
  };
}
