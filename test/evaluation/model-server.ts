import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const halves = (text) => [text.slice(0, 3), text.slice(3)];

function openAiEvents({ text, finish = "stop" }) {
  const deltas = [{ reasoning_content: "Hmm." }, ...halves(text).map((content) => ({ content }))];
  return [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finish }] },
    { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } },
  ].map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);
}

function anthropicEvents({ text, finish = "end_turn" }) {
  const message = { id: "m", type: "message", role: "assistant", content: [], stop_reason: null };
  return [
    { type: "message_start", message: { ...message, usage: { input_tokens: 10, output_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...halves(text).map((half) => ({
      type: "content_block_delta",
      index: 0,
      delta: { type: "text_delta", text: half },
    })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: finish }, usage: { output_tokens: 5 } },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

/**
 * Speaks both protocols on loopback. `answer(request, number)` gives `{text, finish?, broken?}` for a stream,
 * or `{status, body, headers?}` for plain JSON.
 */
export async function modelServer(answer) {
  const state = { requests: [], open: 0, mostOpen: 0 };
  const server = createServer(async (incoming, response) => {
    state.mostOpen = Math.max(state.mostOpen, ++state.open);
    const request = { url: incoming.url, headers: incoming.headers, body: await json(incoming) };
    const reply = await answer(request, state.requests.push(request));
    state.open--;
    if (reply.status) {
      response.writeHead(reply.status, { "content-type": "application/json", "retry-after-ms": "1", ...reply.headers });
      return response.end(JSON.stringify(reply.body ?? {}));
    }
    const events = request.url.endsWith("/messages") ? anthropicEvents(reply) : openAiEvents(reply);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.slice(0, reply.broken ? 3 : undefined).join(""));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return Object.assign(state, {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
