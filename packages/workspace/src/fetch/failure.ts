import type { Mention } from '../graph/index.js';

/** Why remote input is not at hand. */
export interface FetchFailure {
  /**
   * `absent`: its server answered, and lacks it. `unreached`: it should have been fetched, and was
   * not. `not-tried`: the run is offline, or only the cluster knows how to get it.
   */
  kind: 'absent' | 'unreached' | 'not-tried';
  /** A clause. */
  reason: string;
  fix?: string;
}

/** A finding about remote input. Without a `mention`, the unit's deployer names the input. */
export interface Unfetched {
  rule: 'not-fetched' | 'build-failed';
  message: string;
  fix?: string;
  mention?: Mention;
}

/** Remote input that a build could not get. */
export interface UnreachedRemote {
  /** Its index in the unit's `remotes`, or `schema` for what a chart's values schema refers to. */
  index: number | 'schema';
  reason: string;
}

const CHECK_ACCESS =
  'Check the address and your access to it. To check the rest without a network, pass --offline.';

export function unreached(reason: string, fix = CHECK_ACCESS): FetchFailure {
  return { kind: 'unreached', reason, fix };
}

/** The finding for a failure, if it earns one. `what` names the input. */
export function unfetched(what: string, failure?: FetchFailure, mention?: Mention): Unfetched[] {
  if (failure === undefined || failure.kind === 'not-tried') return [];
  const { kind, reason, fix } = failure;
  return kind === 'absent'
    ? [{ rule: 'build-failed', message: reason, fix, mention }]
    : [{ rule: 'not-fetched', message: `${what} was not fetched: ${reason}`, fix, mention }];
}
