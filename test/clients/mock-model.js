// A model on loopback that makes the tool calls of a script, one for each request, and then says "Done."
import { once } from 'node:events';
import http from 'node:http';

const stream = (...events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');

/** For each vendor's route, its streamed answer: a call of a tool, or the last word. */
const ROUTES = {
  '/v1/messages': (call, id) =>
    stream(
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', content: [], usage: { input_tokens: 1, output_tokens: 1 } },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: call
          ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
          : { type: 'text_delta', text: 'Done.' },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ),
  '/v1/responses': (call, id) =>
    stream(
      { type: 'response.created', response: { id } },
      {
        type: 'response.output_item.done',
        item: !call
          ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
          : typeof call.input === 'string'
            ? { type: 'custom_tool_call', call_id: id, ...call }
            : { type: 'function_call', call_id: id, ...call, arguments: JSON.stringify(call.input) },
      },
      { type: 'response.completed', response: { id } },
    ),
  ':streamGenerateContent': (call) =>
    stream({
      candidates: [
        {
          finishReason: 'STOP',
          content: {
            role: 'model',
            parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done.' }],
          },
        },
      ],
    }),
};

/** `requests` holds the body of each request that offers tools. */
export async function mockModel(script) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const answer = Object.entries(ROUTES).find(([route]) => request.url.split('?')[0].endsWith(route))?.[1];
    if (!answer || !body) return response.writeHead(404).end();
    const isTurn = JSON.parse(body).tools?.length > 0;
    const call = isTurn ? script[requests.push(body) - 1] : undefined;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer(call, `call_${requests.length}`));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
