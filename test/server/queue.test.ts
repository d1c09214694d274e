import { expect, test } from "vitest";
import { FairQueue } from "../../judge/engine/queue.ts";

/** Each name is an account, a request and a group, one character each. */
function queueOf(names) {
  const queue = new FairQueue();
  const jobs = names.split(" ").map((name) => {
    const [account, request, group] = name;
    return { name, client: { account, request }, family: "", group };
  });
  for (const job of jobs) queue.add(job);
  return { queue, jobs };
}

/** The order in which one lane does the work. */
function order(queue, stay = false) {
  const done = [];
  for (let job; (job = queue.take(done.at(-1), [], stay)); queue.finish(job)) done.push(job);
  return done.map(({ name }) => name).join(" ");
}

test("accounts take turns however many requests each has, and so do the requests of one account", () => {
  expect(order(queueOf("a1x a1x a1x a2x a3x b4x b4x").queue)).toBe("a1x b4x a2x b4x a3x a1x a1x");
});

test("a free lane goes to the account that has the fewest, so slow work cannot take them all", () => {
  const { queue } = queueOf("a1x a1x b2x b2x b2x");
  expect(queue.take(undefined, [], false).name).toBe("a1x");
  expect(order(queue)).toBe("b2x b2x b2x a1x");
});

test("one request's work is grouped; another's goes ahead for its group only while the lane may stay", () => {
  expect(order(queueOf("a1x a1y a1x a1y").queue)).toBe("a1x a1x a1y a1y");
  expect(order(queueOf("a1x a2y a3x b4y").queue, true)).toBe("a1x b4y a2y a3x");
  expect(order(queueOf("a1x a2y a3x").queue, true)).toBe("a1x a3x a2y");
  expect(order(queueOf("a1x a2y a3x").queue, false)).toBe("a1x a2y a3x");
});

test("a lane that must load other imports takes those that no other lane has", () => {
  const queue = new FairQueue();
  const jobs = ["a1", "a2", "b1"].map((group) => ({ client: { account: "", request: "" }, family: group[0], group }));
  for (const job of jobs) queue.add(job);
  const other = queue.take(undefined, [], false);
  const next = () => queue.take(undefined, [other], false).group;
  expect([other.group, next(), next()]).toEqual(["a1", "b1", "a2"]);
});

test("a job that is removed is never handed out, and nothing is kept of its client", () => {
  const { queue, jobs } = queueOf("a1x a1y b2x");
  queue.remove(jobs[0]);
  queue.remove(jobs[2]);
  expect(order(queue)).toBe("a1y");
  expect(queue.accounts.size).toBe(0);
});
