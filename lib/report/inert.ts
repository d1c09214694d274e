/**
 * Makes one line of someone else's text safe for a terminal or a job log: no escape sequences, no
 * line breaks or direction overrides, and none of the `##[` that a runner obeys anywhere in a line.
 */
export function inert(line: string): string {
  return line.replace(/(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, "\ufffd").replaceAll("##[", "#＃[");
}
