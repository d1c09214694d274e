import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { Reply } from "./responses.ts";

export interface Endpoint {
  provider: "openai" | "anthropic";
  model: string;
  baseUrl: string;
  key: string;
  maxTokens?: number;
  temperature?: number;
  retries: number;
}

/**
 * The client retries until a reply starts, and this throws if none does. What it returns reads the reply.
 * Replies are streamed, because Node drops a request that stays silent for five minutes.
 */
export type Ask = (prompt: string, signal: AbortSignal) => Promise<() => Promise<Reply>>;

const anthropicMaxTokens = 16_384;

/** A redirect would carry a private prompt to another host. */
function clientOptions({ baseUrl, key, retries }: Endpoint) {
  return {
    baseURL: baseUrl,
    apiKey: key,
    maxRetries: retries,
    logLevel: "off",
    fetchOptions: { redirect: "error" },
  } as const;
}

/** Some compatible servers answer in one piece even when asked to stream. */
function isWhole(response: Response): boolean {
  return response.headers.get("content-type")?.includes("json") ?? false;
}

type Delta = { content?: string | null; refusal?: string | null; reasoning?: string; reasoning_content?: string };
type Chunk = Pick<OpenAI.ChatCompletion, "usage"> & {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[];
};

async function readChunks(chunks: AsyncIterable<Chunk> | Chunk[]): Promise<Reply> {
  const reply: Reply = { response: "" };
  for await (const { choices, usage } of chunks) {
    const { delta, message = delta, finish_reason } = choices?.[0] ?? {};
    reply.response += message?.content ?? message?.refusal ?? "";
    const reasoning = message?.reasoning_content ?? message?.reasoning;
    if (reasoning) reply.reasoning = (reply.reasoning ?? "") + reasoning;
    if (finish_reason) reply.finish = finish_reason;
    if (usage) reply.usage = { input: usage.prompt_tokens, output: usage.completion_tokens };
  }
  return reply;
}

async function openAi(endpoint: Endpoint): Promise<Ask> {
  const { OpenAI } = await import("openai");
  const { model, baseUrl, maxTokens, temperature } = endpoint;
  const client = new OpenAI(clientOptions(endpoint));
  // OpenAI's reasoning models refuse the older name, and many compatible servers ignore the newer.
  const limit = new URL(baseUrl).hostname.includes("openai.") ? "max_completion_tokens" : "max_tokens";
  const request = { model, temperature, [limit]: maxTokens, stream_options: { include_usage: true } };
  return async (content, signal) => {
    const { data, response } = await client.chat.completions
      .create({ ...request, stream: true, messages: [{ role: "user", content }] }, { signal })
      .withResponse();
    return async () => readChunks(isWhole(response) ? [await response.json()] : (data as AsyncIterable<Chunk>));
  };
}

function fromMessage({ content, stop_reason, usage }: Anthropic.Message): Reply {
  const response = content.map((block) => (block.type === "text" ? block.text : "")).join("");
  const reasoning = content.map((block) => (block.type === "thinking" ? block.thinking : "")).join("") || undefined;
  const input = usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return { response, reasoning, finish: stop_reason ?? undefined, usage: { input, output: usage.output_tokens } };
}

async function anthropic(endpoint: Endpoint): Promise<Ask> {
  const [{ Anthropic }, { MessageStream }] = await Promise.all([
    import("@anthropic-ai/sdk"),
    import("@anthropic-ai/sdk/lib/MessageStream"),
  ]);
  const { model, maxTokens = anthropicMaxTokens, temperature } = endpoint;
  const client = new Anthropic({ ...clientOptions(endpoint), authToken: null });
  const request = { model, temperature, max_tokens: maxTokens };
  return async (content, signal) => {
    const { data, response } = await client.messages
      .create({ ...request, stream: true, messages: [{ role: "user", content }] }, { signal })
      .withResponse();
    return async () =>
      fromMessage(
        await (isWhole(response)
          ? response.json()
          : MessageStream.fromReadableStream(data.toReadableStream()).finalMessage()),
      );
  };
}

export function connect(endpoint: Endpoint): Promise<Ask> {
  return endpoint.provider === "openai" ? openAi(endpoint) : anthropic(endpoint);
}
