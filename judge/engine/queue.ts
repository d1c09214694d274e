/** Work that shares a `group` is cheapest on one lane, and next cheapest with the same `family`. */
export interface Affinity {
  group: string;
  family: string;
}

/** Hands out waiting work so that each lane stays on what it has loaded. */
class AffinityQueue<T> {
  private readonly families = new Map<string, Map<string, Set<T>>>();

  add({ family, group }: Affinity, item: T): void {
    const groups = this.families.get(family) ?? new Map<string, Set<T>>();
    this.families.set(family, groups.set(group, (groups.get(group) ?? new Set<T>()).add(item)));
  }

  has({ family, group }: Affinity): boolean {
    return this.families.get(family)?.has(group) ?? false;
  }

  remove({ family, group }: Affinity, item: T): void {
    const groups = this.families.get(family);
    groups?.get(group)?.delete(item);
    if (groups?.get(group)?.size === 0) groups.delete(group);
    if (groups?.size === 0) this.families.delete(family);
  }

  /** `mine` is what the lane did last; `others` is what the other lanes are doing. */
  next(mine: Affinity | undefined, others: Affinity[]): T | undefined {
    const affinity = this.choose(mine, others);
    return affinity && this.families.get(affinity.family)?.get(affinity.group)?.values().next().value;
  }

  private choose(mine: Affinity | undefined, others: Affinity[]): Affinity | undefined {
    if (mine && this.has(mine)) return mine;
    let shared: Affinity | undefined;
    for (const candidate of this.candidates(mine?.family, others)) {
      if (!others.some(({ group }) => group === candidate.group)) return candidate;
      shared ??= candidate;
    }
    return shared;
  }

  /** The lane's own family comes first. Then come those that no other lane has, so that each is loaded only once. */
  private *candidates(own: string | undefined, others: Affinity[]): Generator<Affinity> {
    if (own !== undefined) yield* this.groupsOf(own);
    for (const family of this.families.keys())
      if (!others.some((other) => other.family === family)) yield* this.groupsOf(family);
    for (const { family } of others) yield* this.groupsOf(family);
  }

  private *groupsOf(family: string): Generator<Affinity> {
    for (const group of this.families.get(family)?.keys() ?? []) yield { family, group };
  }
}

/** Whom a job is for. Accounts share the lanes equally, and so do the requests of one account. */
export interface Client {
  account: string;
  request: string;
}

export interface Queued extends Affinity {
  client: Client;
}

interface Share {
  waiting: number;
  running: number;
}

/** Of the shares with work waiting and the fewest lanes, the first that is `preferred`, or else the first. */
function turnAmong<S extends Share>(shares: Map<string, S>, preferred?: (share: S) => boolean): S | undefined {
  let best: { name: string; share: S; rank: number } | undefined;
  for (const [name, share] of shares) {
    const rank = 2 * share.running + Number(preferred?.(share) === false);
    if (share.waiting > 0 && rank < (best?.rank ?? Number.POSITIVE_INFINITY)) best = { name, share, rank };
    if (best?.rank === 0) break;
  }
  if (!best) return undefined;
  shares.delete(best.name);
  shares.set(best.name, best.share);
  return best.share;
}

type Request<T> = Share & { jobs: AffinityQueue<T> };

/** Clients take turns. The jobs of one request go in the order that suits the lanes. */
export class FairQueue<T extends Queued> {
  private readonly accounts = new Map<string, Share & { requests: Map<string, Request<T>> }>();

  add(job: T): void {
    this.count(job, 1, 0).add(job, job);
  }

  /** For a job that is still waiting. */
  remove(job: T): void {
    this.count(job, -1, 0).remove(job, job);
  }

  /** With `stay`, a request for more of what the lane did last may go before its turn. Call `finish` afterwards. */
  take(mine: Affinity | undefined, others: Affinity[], stay: boolean): T | undefined {
    const account = turnAmong(this.accounts);
    const request = account && turnAmong(account.requests, stay && mine ? ({ jobs }) => jobs.has(mine) : undefined);
    const job = request?.jobs.next(mine, others);
    if (job) this.count(job, -1, 1).remove(job, job);
    return job;
  }

  finish(job: T): void {
    this.count(job, 0, -1);
  }

  private count({ client }: T, waiting: number, running: number): AffinityQueue<T> {
    const tally = <S extends Share>(shares: Map<string, S>, name: string, fresh: () => Omit<S, keyof Share>): S => {
      const share = shares.get(name) ?? ({ ...fresh(), waiting: 0, running: 0 } as S);
      share.waiting += waiting;
      share.running += running;
      if (share.waiting + share.running > 0) shares.set(name, share);
      else shares.delete(name);
      return share;
    };
    const { requests } = tally(this.accounts, client.account, () => ({ requests: new Map() }));
    return tally(requests, client.request, () => ({ jobs: new AffinityQueue<T>() })).jobs;
  }
}
