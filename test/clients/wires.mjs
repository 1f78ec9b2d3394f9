// Each vendor's streaming format. A reply is `{ text }`, or a call: `{ id, name, input, namespace? }`.

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
const named = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

export const anthropic = {
  tools: (body) => (body.tools ?? []).map(({ name }) => name),
  result: (body, id) =>
    textOf(body.messages.flatMap(({ content }) => content).find((part) => part.tool_use_id === id)?.content),
  stream({ id, name, input, text }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = name
      ? [
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
    return [
      named('message_start', { message }),
      named('content_block_start', { index: 0, content_block }),
      named('content_block_delta', { index: 0, delta }),
      named('content_block_stop', { index: 0 }),
      named('message_delta', { delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage }),
      named('message_stop'),
    ];
  },
};

export const responses = {
  // The tools that a search found arrive among the input.
  tools: (body) =>
    [body, ...body.input]
      .flatMap(({ tools }) => tools ?? [])
      .flatMap(({ name, type, tools }) => tools?.map((tool) => `${name}__${tool.name}`) ?? name ?? type),
  result: (body, id) => textOf(body.input.find((item) => item.call_id === id && 'output' in item)?.output),
  stream({ id, name, namespace, input, text }) {
    const call =
      name === 'tool_search'
        ? { type: 'tool_search_call', call_id: id, execution: 'client', arguments: input }
        : typeof input === 'string'
          ? { type: 'custom_tool_call', call_id: id, name, input }
          : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) };
    const item = name ? call : { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text }] };
    return [
      named('response.created', { response: { id } }),
      named('response.output_item.done', { item }),
      named('response.completed', { response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } }),
    ];
  },
};

export const google = {
  tools: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  result(body) {
    const parts = body.contents.flatMap(({ parts }) => parts);
    const { output, error } = parts.findLast((part) => part.functionResponse).functionResponse.response;
    return output ?? error;
  },
  stream({ name, input, text }) {
    const content = { role: 'model', parts: [name ? { functionCall: { name, args: input } } : { text }] };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [data({ candidates: [{ content, finishReason: 'STOP', index: 0 }], usageMetadata })];
  },
};

export const chat = {
  tools: (body) => (body.tools ?? []).map((tool) => tool.function.name),
  result: (body, id) => textOf(body.messages.find((message) => message.tool_call_id === id)?.content),
  stream({ id, name, input, text }) {
    const call = { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
    const delta = { role: 'assistant', ...(name ? { tool_calls: [call] } : { content: text }) };
    return [
      data({ choices: [{ index: 0, delta }] }),
      data({ choices: [{ index: 0, delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }] }),
      'data: [DONE]\n\n',
    ];
  },
};
