/** Locks into a receipt all that its public part leaves out, and opens it again. */

import { boundedVerdict } from "../ledger/bounded.ts";
import { hasPassed, type Receipt } from "../ledger/receipt.ts";
import {
  type Contents,
  commitmentTo,
  contentsSchema,
  fitsCommitment,
  isSecret,
  type Secrecy,
} from "../ledger/secrecy.ts";
import type { Policy } from "../problems/policy.ts";
import { lock, unlock } from "./age.ts";
import type { Envelope } from "./envelope.ts";
import type { Keys } from "./keys.ts";

/** The receipt of a refusal stays small. Only a verdict that is longer than this when compressed is cut. */
const maxRefusalCharacters = 56 * 1024;

const asksForReading = (code: string): boolean =>
  ["answer-needs-review", "definition-needs-review", "wording-needs-review"].includes(code);

/** For the judge and the author, and for the reviewers if they are asked to read it. A refused proof is not kept. */
export async function lockContents(
  { salt, publish, reader }: Envelope,
  file: string,
  { verdict, submission, merged }: Omit<Contents, "salt">,
  { recipient, reviewerRecipients = [] }: Policy,
): Promise<Secrecy> {
  const readers = [reader, recipient ?? reader];
  if (!submission || !hasPassed({ verdict })) {
    const whole = await lock({ salt, verdict }, readers);
    const fits = whole.length <= maxRefusalCharacters;
    return { publish, file, locked: fits ? whole : await lock({ salt, verdict: boundedVerdict(verdict) }, readers) };
  }
  if (verdict.findings.some(({ code }) => asksForReading(code))) readers.push(...reviewerRecipients);
  const locked = await lock({ salt, verdict, submission, merged }, readers);
  return { publish, file, commitment: commitmentTo(salt, submission), locked };
}

/** Undefined if none of the keys opens it, or if it is not what the receipt was made for. */
export async function unlockContents(receipt: Receipt, keys: Keys): Promise<Contents | undefined> {
  const { locked, commitment } = receipt.private ?? {};
  const contents = locked && contentsSchema.safeParse(await unlock(locked, [...keys.values()])).data;
  return contents && (commitment === undefined || fitsCommitment(receipt, contents)) ? contents : undefined;
}

/** The receipt with its proof, where the keys open it. It stays `isSecret`, and its verdict stays the public one. */
export async function withProof(receipt: Receipt, keys: Keys): Promise<Receipt> {
  const contents = isSecret(receipt) && (await unlockContents(receipt, keys));
  return contents ? { ...receipt, submission: contents.submission, merged: contents.merged } : receipt;
}
