import { membersOf, parseLimitedJson } from "../judge/rules/answers/answer.ts";
import { parseJson } from "../judge/rules/json.ts";
import { decodeText, maxFileBytes, tooLarge } from "../judge/rules/text.ts";
import { asRefusal, invalid } from "../judge/rules/verdict.ts";
import type { AnswerRequest } from "./answers.ts";

export interface Line {
  /** Such as "line 3". */
  name: string;
  /** Empty if the line is past the size limit. */
  bytes: Buffer;
  length: number;
}

const newline = 0x0a;

/** Yields each line that is not blank as soon as it ends. Unlike `readline` it keeps no more of one than the limit. */
export async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<Line> {
  let [parts, length, number] = [[] as Buffer[], 0, 0];
  const add = (part: Buffer): void => {
    length += part.length;
    if (length > maxFileBytes) parts = [];
    else parts.push(part);
  };
  const finish = (): Line[] => {
    const line = { name: `line ${++number}`, bytes: Buffer.concat(parts), length };
    [parts, length] = [[], 0];
    return line.length <= maxFileBytes && line.bytes.toString().trim() === "" ? [] : [line];
  };
  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, start)) {
      add(chunk.subarray(start, end));
      yield* finish();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  yield* finish();
}

const lineRule = 'Each line must be one whole JSON object with the keys "spec" and "answer".';

function membersIn(text: string, name: string): ReturnType<typeof membersOf> {
  try {
    return membersOf(parseLimitedJson(text, name));
  } catch (error) {
    const { findings, message } = asRefusal(error);
    throw findings[0]?.code === "malformed-json" ? invalid("malformed-json", `${message}\n${lineRule}`) : error;
  }
}

/** Throws an `invalid` refusal. The answer stays text, which keeps its digits. An `id` names the verdict. */
export function parseRequest({ name, bytes, length }: Line): AnswerRequest {
  if (length > maxFileBytes) throw tooLarge(name, length);
  const text = decodeText(bytes, name);
  const members = membersIn(text, name);
  const [spec, answer] = ["spec", "answer"].map((key) => {
    const place = members.get(key)?.loc;
    return place && text.slice(place.start.offset, place.end.offset);
  });
  if (spec === undefined || answer === undefined) {
    throw invalid("schema", lineRule);
  }
  const id = members.get("id");
  return { id: id?.type === "String" ? id.value : name, spec: parseJson(spec, name), answer };
}
