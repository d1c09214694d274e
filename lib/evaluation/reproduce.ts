import { readFileSync, statSync } from "node:fs";
import { parseJson, validate } from "../../judge/shared/json.ts";
import type { Pins } from "../../judge/shared/pins.ts";
import { maxFileBytes, tooLarge } from "../../judge/shared/text.ts";
import { type Finding, invalid, type Verdict } from "../../judge/shared/verdict.ts";
import { History } from "../curate/history.ts";
import type { Judge, Judgement } from "../judging/judge.ts";
import { boundedVerdict } from "../ledger/bounded.ts";
import { ledgerFormat, parseEntry } from "../ledger/entry.ts";
import { restore } from "../ledger/objects.ts";
import { openReceipt } from "../ledger/published.ts";
import { LedgerReader } from "../ledger/reader.ts";
import { makeReceipt, originSchema, type Receipt } from "../ledger/receipt.ts";
import { isSecret } from "../ledger/secrecy.ts";
import { sameWording } from "../ledger/wording.ts";
import type { Policy } from "../problems/policy.ts";
import { type Problem, problemIdPattern, problemPath, statementDigest } from "../problems/problem.ts";
import type { Submission } from "../problems/template.ts";
import { Git } from "../repository/git.ts";
import { loadProblem, readTextFile, type Tree } from "../repository/repository.ts";
import { squeeze } from "./extract/lean-text.ts";
import { judgeReply, judgeSubmission } from "./judge-reply.ts";
import { storedForm, transcriptDigest, transcriptSchema } from "./transcript.ts";

/** The new verdict. Its findings start with each way in which the record does not hold. */
export interface Reproduction extends Verdict {
  reproduced: boolean;
}

/** What a transcript and a receipt have in common. All of it is a stranger's. */
interface Recorded {
  problem: string;
  statement?: string;
  posed?: Problem;
  /** A transcript has none. */
  time?: string;
  pins: Pins;
  policy: Policy;
  verdict: Verdict;
  /** Whether its digest or id still fits its content. */
  intact: boolean;
  /** Also names the recorded fields that came out otherwise. */
  judgeAgain(problem: Problem, judge: (submission: Submission) => Promise<Judgement>): Promise<[Verdict, string[]]>;
}

/** A transcript holds a reply of the largest size, and more besides. */
const maxRecordBytes = 2 * maxFileBytes;

export function readRecord(path: string): string {
  const { size = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
  if (size > maxRecordBytes) throw tooLarge(path, size, maxRecordBytes);
  return size > maxFileBytes ? readFileSync(path, "utf8") : readTextFile(path);
}

function differing(pairs: Record<string, [unknown, unknown]>): string[] {
  return Object.entries(pairs).flatMap(([name, [a, b]]) =>
    transcriptDigest({ value: a }) === transcriptDigest({ value: b }) ? [] : name,
  );
}

/** A transcript that names no rule is from a release that read replies otherwise, so what it took is judged. */
function isTakenFrom(response: string, { body }: Submission): boolean {
  return squeeze(response).includes(squeeze(body.replace(/^\n {2}exact(?: fun)?\n/, "")));
}

function fromTranscript(value: object, path: string): Recorded {
  const transcript = validate(transcriptSchema, value, path);
  const { response, finish, solutions, submission, file, log } = transcript;
  return {
    ...transcript,
    posed: response === undefined ? undefined : transcript.posed,
    intact: transcriptDigest(value) === transcript.digest,
    async judgeAgain(problem, judge) {
      const now = storedForm(
        solutions === undefined && submission && isTakenFrom(response ?? "", submission)
          ? await judgeSubmission(problem, submission, judge)
          : await judgeReply(problem, { response: response ?? "", finish }, solutions ?? "body", judge),
      );
      const ranToTheEnd = ![now.verdict.status, transcript.verdict.status].some((status) =>
        /exhausted|error/.test(status),
      );
      const fields = differing({
        "text taken from the reply": [submission, now.submission],
        "assembled file": [file, now.verdict.status === "error" ? file : now.file],
        "compiler output": [log, ranToTheEnd ? now.log : log],
      });
      return [now.verdict, fields];
    },
  };
}

/** A pull request holds a pass back for review where the kernel or a later wording is in doubt. Alone, it is accepted. */
function withoutHolds(verdict: Verdict): Verdict {
  const findings = verdict.findings.filter(
    ({ code }) => code !== "kernel-needs-review" && code !== "wording-needs-review",
  );
  const wasHeld = verdict.status === "needs-review" && findings.every(({ notice }) => notice);
  return { ...verdict, findings, status: wasHeld ? "accepted" : verdict.status };
}

function fromReceipt(receipt: Receipt): Recorded {
  const { posed, submission } = receipt;
  // A private proof belongs to its receipt only with the salt that shows it.
  const remade =
    !isSecret(receipt) &&
    posed &&
    !receipt.verdict.unsandboxed &&
    makeReceipt(originSchema.parse(receipt), { ...receipt, problem: posed });
  return {
    ...receipt,
    verdict: withoutHolds(receipt.verdict),
    posed: submission && posed,
    intact: remade ? remade.id === receipt.id && submission?.claim === receipt.claim : false,
    judgeAgain: async (_, judge) => [(await judge(submission as Submission)).verdict, []],
  };
}

async function openRecord(text: string, path: string, git: Git): Promise<Recorded> {
  // Refuses a key given twice, of which a person would read one value and we the other.
  if ("author" in Object(parseJson(text, path))) return fromReceipt(await openReceipt(text, path, git));
  const value = Object(parseEntry(text, path, ledgerFormat));
  if (value.format !== ledgerFormat) return fromTranscript(value, path);
  // The ledger keeps a transcript's long texts apart.
  const ledger = await LedgerReader.open(git);
  return fromTranscript(Object(await restore(value.entry, (digest) => ledger.findObject(digest), path)), path);
}

function pinFindings(then: Pins, now: Pins): Finding[] {
  const libraries = ({ libraries }: Pins): string =>
    libraries
      .map(({ name, rev }) => `${name}@${rev}`)
      .sort()
      .join(" ") || "none";
  const pins: [string, string, string][] = [
    ["The project's own sources", then.project ?? "none", now.project ?? "none"],
    ["Lean", then.lean, now.lean],
    ["libraries", libraries(then), libraries(now)],
  ];
  return pins
    .filter(([, a, b]) => a !== b)
    .map(([name, a, b]) => ({
      code: "other-pins",
      message: `It was judged on other pins. ${name}: ${a} then, ${b} here.`,
    }));
}

/** A notice if another build of proofgate made the record. */
function buildFindings({ judge: then }: Pins, { judge: now }: Pins): Finding[] {
  if (then.digest !== now.digest || then.version !== now.version) {
    const message = `It was judged by another build of proofgate: ${then.version} (${then.digest}) then, ${now.version} (${now.digest}) here.`;
    return [{ code: "other-judge", message, notice: true }];
  }
  if (then.commit === now.commit || !then.commit) return [];
  const message = `It was judged at commit ${then.commit} of proofgate, which has the same trusted base as this one.`;
  return [{ code: "other-commit", message, notice: true }];
}

/** The file's signature is a stranger's word, so only the two texts and the repository's own ledger are asked. */
async function wasReworded(posed: Problem, ours: Problem, { time, pins }: Recorded, git: Git): Promise<boolean> {
  if (sameWording(posed, ours)) return true;
  if (time === undefined) return false;
  const revisions = await (await History.read(git)).revisions(ours);
  return revisions.follows({ statement: statementDigest(posed), time, pins }, statementDigest(ours));
}

/** The recorded statement, under limits that the file cannot raise, and what the repository has to say about it. */
async function problemToJudge(
  posed: Problem,
  tree: Tree,
  policy: Policy,
  isRewording: (ours: Problem) => Promise<boolean>,
): Promise<[Problem, Finding[]]> {
  const known = problemIdPattern.test(posed.id) && (await tree.read(problemPath(posed.id))) !== undefined;
  const ours = known ? await loadProblem(tree, posed.id) : undefined;
  if (ours && statementDigest(ours) === statementDigest(posed)) return [ours, []];
  const limit = (key: keyof Policy["limits"]): number => Math.min(posed.limits?.[key] ?? Infinity, policy.limits[key]);
  const problem = { ...posed, limits: { seconds: limit("seconds"), memoryMB: limit("memoryMB") } };
  if (ours && (await isRewording(ours))) {
    const message = "The verdict is on the statement in the file. This repository has since reworded it.";
    return [problem, [{ code: "other-statement", message, notice: true }]];
  }
  const message = `The verdict is on the statement in the file, which is not ${ours ? "the one that this repository has" : "in this repository: read it before you rely on it"}.`;
  return [
    problem,
    [ours ? { code: "other-statement", message } : { code: "unknown-statement", message, notice: true }],
  ];
}

/** Wording and timings may differ. Comparator only confirms, so it may have run on one side alone. */
function verdictFindings(then: Verdict, now: Verdict, sameBuild: boolean): Finding[] {
  const stage = ({ stage }: Verdict): string => (stage === "comparator" ? "axioms" : stage);
  const codes = ({ findings }: Verdict): string[] => findings.flatMap(({ code, notice }) => (notice ? [] : code));
  const fields = differing({
    problem: [then.problem, now.problem],
    // The judge writes the proof of a bounded answer, and another build may write another.
    ...((sameBuild || !now.spec) && { axioms: [then.axioms.toSorted(), now.axioms.toSorted()] }),
    "established claim": [then.established, now.established],
    // Another build may well give other reasons for the same outcome.
    ...(sameBuild && {
      stage: [stage(then), stage(now)],
      signature: [then.signature, now.signature],
      findings: [codes(then), codes(boundedVerdict(now))],
    }),
  });
  const code = "verdict-differs";
  if (then.status !== now.status)
    return [{ code, message: `The file says ${then.status}; judged again, it is ${now.status}.` }];
  if (fields.length > 0) return [{ code, message: `Judged again, the verdict differs in its ${fields.join(", ")}.` }];
  const absent = then.checkers.filter((checker) => !now.checkers.includes(checker));
  const message = `The file also names checkers that did not run here: ${absent.join(", ")}. See --comparator.`;
  return absent.length > 0 ? [{ code: "fewer-checkers", message, notice: true }] : [];
}

/**
 * Judges a transcript or a receipt again. The file supplies a statement and a proof, both untrusted. The policy,
 * the pins and the limits are the repository's, so the file can neither loosen a rule nor name a program to run.
 */
export async function reproduce(judge: Judge, tree: Tree, text: string, path: string): Promise<Reproduction> {
  const git = new Git(judge.options.repo);
  const recorded = await openRecord(text, path, git);
  const { posed } = recorded;
  if (!posed)
    throw invalid("nothing-to-replay", `${path} holds no statement and proof that could be judged again.`, { path });
  const { policy } = judge.options;
  const [problem, statementFindings] = await problemToJudge(posed, tree, policy, (ours) =>
    wasReworded(posed, ours, recorded, git),
  );
  const [verdict, fields] = await recorded.judgeAgain(problem, (submission) =>
    judge.judge({ problem, submission, submitter: "a stranger's record", proposed: true }),
  );

  const otherBuild = buildFindings(recorded.pins, judge.pins());
  const sameBuild = otherBuild.length === 0;
  const findings = [...pinFindings(recorded.pins, judge.pins()), ...otherBuild, ...statementFindings];
  if (!recorded.intact || recorded.statement !== statementDigest(posed) || recorded.problem !== posed.id) {
    findings.unshift({ code: "altered", message: "The file was altered: its content does not fit its digest." });
  }
  const rules = differing(
    Object.fromEntries(
      (["bannedTokens", "metaprograms", "axioms", "limits", "reviewAnswers"] as const).map((key) => [
        key,
        [recorded.policy[key], policy[key]],
      ]),
    ),
  );
  if (rules.length > 0) {
    const message = `The file gives other ${rules.join(", ")} than this repository's policy, which was used.`;
    findings.push({ code: "other-policy", message, notice: true });
  }
  if (fields.length > 0) {
    const message = `Judged again, the ${fields.join(" and the ")} came out otherwise: the file was altered, or made by another build or on other pins.`;
    findings.push({ code: "record-differs", message, ...(!sameBuild && { notice: true }) });
  }
  if (verdict.status !== "error") findings.push(...verdictFindings(recorded.verdict, verdict, sameBuild));
  const reproduced = verdict.status !== "error" && findings.every(({ notice }) => notice);
  return { ...verdict, reproduced, findings: [...findings, ...verdict.findings] };
}
