// What `--fail-on` can ask about. Each is a finding only in a run that asks, and `accept` takes it as it does a rule.
import type { RuleDescription } from './finding.js';

function outcome(
  id: string,
  summary: string,
  explanation: string,
  remedy: string,
): RuleDescription {
  return { id, severity: 'error', needsBase: true, summary, explanation, remedy };
}

export const ROUTE_OUTCOMES = {
  broken: outcome(
    'broken',
    'A URL that was served is not served after the change.',
    'Its route is dropped or hidden, or has no Service, port or pod.',
    'Mend the cause that the finding names.',
  ),
  'lost-protection': outcome(
    'lost-protection',
    'A route loses its authentication, allow-list or internal entrypoint.',
    "A new path that bypasses its host's authentication counts too.",
    'Give the route its protection back.',
  ),
  public: outcome(
    'public',
    'A route becomes public.',
    'It was absent, confined or not served at the base.',
    'Use an internal domain or an allow-list.',
  ),
  removed: outcome(
    'removed',
    'A route is removed.',
    'It is gone from its unit, or its deployer is.',
    'Restore the route.',
  ),
};

export type RouteOutcome = keyof typeof ROUTE_OUTCOMES;

export type FailOn = RouteOutcome | 'data-loss';

export const FAIL_ON = [...Object.keys(ROUTE_OUTCOMES), 'data-loss'] as FailOn[];
