import { describe, expect, test } from "vitest";
import { rewordingEntry } from "../../lib/ledger/revisions.ts";
import { sameWording } from "../../lib/ledger/wording.ts";
import { problemOf } from "../support/repo.ts";
import { fates, onDay, pins, receiptOf, sealOf } from "./records.ts";

const posed = (statement, lean_preamble = "") => problemOf("p", statement, { lean_preamble });
const same = (a, b) => sameWording(posed("theorem p : x = x", a), posed("theorem p : x = x", b));

describe("without Lean", () => {
  test.each([
    ["def x := 1 -- teh", "def x := 1 -- the end"],
    ["def x := 1", '/-! A /- nested -/ note. -/\n\n/-- One, or "1". -/\ndef x := 1  \n'],
    ['def x := "a" -- teh', 'def x := "a" -- the'],
    ['-- teh\ndef x := s!"{1}"', '-- the elab\ndef x := s!"{1}"'],
  ])("%j and %j differ only in wording", (a, b) => {
    expect(same(a, b)).toBe(true);
  });

  test.each([
    ["a string", 'def x := "a -- 1"', 'def x := "a -- 2"'],
    ["a string of several lines", 'def x := "a\n -- 1\n"', 'def x := "a\n -- 2\n"'],
    ["blank lines in a string", 'def x := "a\n\nb"', 'def x := "a\nb"'],
    ["a string after a quote character", `def x := ('"', " -- 1")`, `def x := ('"', " -- 2")`],
    ["a string in a string", 'def x := s!"{" -- 1"}"', 'def x := s!"{" -- 2"}"'],
    ["a raw string", 'def x := r#"a" -- 1"#', 'def x := r#"a" -- 2"#'],
    ["a name", "def x := «a -- 1»", "def x := «a -- 2»"],
    ["a notation's operand", "def x := a |-- 1", "def x := a |-- 2"],
    ["code after a comment that only looks nested", "def x := /-/- -/ 1 -- -/", "def x := /-/- -/ 2 -- -/"],
    ["code after a comment that follows a notation", "def x := a |<-- /-\n 1 -- -/", "def x := a |<-- /-\n 2 -- -/"],
    ["a column", "def x := do\n  if a then\n    b\n/--/-/c", "def x := do\n  if a then\n    b\n  c"],
    [
      "a docstring that a macro reads",
      "macro d:docComment : term => f d\n/-- 1 -/",
      "macro d:docComment : term => f d\n/-- 2 -/",
    ],
  ])("a change to %s is no rewording", (_, a, b) => {
    expect(same(a, b)).toBe(false);
  });

  test("credit and seals follow a corrected comment", async () => {
    const [old, next] = ["teh", "the"].map((word) => posed(`/-- ${word} -/\ntheorem p : True`));
    const receipts = [receiptOf(old, "a", 2), receiptOf(next, "sealer", 3, { body: " trivial" })];
    expect(await fates([next], receipts, [sealOf(old, "sealer", 1, " trivial")])).toEqual(["sealer 1", "a 2"]);
  });
});

describe("a rewording that Lean found", () => {
  const [x, y, z] = ["x", "y", "z"].map((name) => posed(`theorem p (${name} : Nat) : ${name} = ${name}`));
  const steps = [rewordingEntry(x, y, onDay(2), pins), rewordingEntry(y, z, onDay(4), pins)];
  const otherPins = { pins: { ...pins, project: "changed" } };

  test("carries credit and seals along a chain, and only once it is merged", async () => {
    const receipts = [receiptOf(x, "a", 3), receiptOf(z, "sealer", 5, { body: " rfl" })];
    const entries = [...steps, sealOf(x, "sealer", 1, " rfl")];
    expect(await fates([z], receipts, entries)).toEqual(["sealer 1", "a 2"]);
    expect(await fates([posed("theorem p : 1 = 2")], receipts, entries)).toEqual([
      "sealer old-revision",
      "a old-revision",
    ]);
  });

  test("carries older results on any pins, but no later one on other pins", async () => {
    const receipts = [receiptOf(x, "a", 1, otherPins), receiptOf(x, "b", 3, otherPins)];
    expect(await fates([y], receipts, steps)).toEqual(["a 1", "b old-revision"]);
  });

  test("does not lead backwards, or to another problem", async () => {
    expect(await fates([x], [receiptOf(z, "a", 5, otherPins)], steps)).toEqual(["a old-revision"]);
    const [old, next] = [x, y].map((problem) => ({ ...problem, id: "q" }));
    expect(await fates([next], [receiptOf(old, "a", 1)], steps)).toEqual(["a old-revision"]);
  });
});

test("a disproof does not count on its statement's negation", async () => {
  const [old, next, verdict] = [posed("theorem p : 1 = 2"), posed("theorem p : ¬ 1 = 2"), { signature: "same" }];
  const receipts = [receiptOf(old, "a", 1, { claim: "disproof", verdict }), receiptOf(next, "b", 2, { verdict })];
  expect(await fates([next], receipts)).toEqual(["a old-revision", "b 1"]);
});

test("a signature shows a rewording only once its result is accepted", async () => {
  const [old, next] = [posed("theorem p : 1 = 1"), posed("theorem p : answer(sorry) = 1")];
  const receiptsWith = (status) => [
    receiptOf(old, "a", 1, { verdict: { signature: "same" } }),
    receiptOf(next, "b", 2, { verdict: { signature: "same", status } }),
  ];
  expect(await fates([next], receiptsWith("accepted"))).toEqual(["a 1", "b 2"]);
  expect(await fates([next], receiptsWith("needs-review"))).toEqual(["a old-revision", "b needs-review"]);
  expect(await fates([next], receiptsWith("rejected"))).toEqual(["a old-revision"]);
});
