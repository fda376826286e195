// The route outcomes that `--fail-on` can name. An outcome is a finding only in a run that names
// it, and it can be accepted like the finding of a rule.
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
    'Traefik drops the route of this URL, another route hides it, or its Service, port or pods are missing.',
    'Mend the cause that the finding names.',
  ),
  'lost-protection': outcome(
    'lost-protection',
    'A route loses its authentication, allow-list or internal entrypoint.',
    'The route had this protection at the base. A new path that is served without the authentication that the rest of its host has is reported too.',
    'Give the route its protection back.',
  ),
  public: outcome(
    'public',
    'A route becomes public.',
    'At the base, the route did not exist, was not served, or was confined to internal clients.',
    'Use an internal domain or an allow-list.',
  ),
  removed: outcome(
    'removed',
    'A route is removed.',
    'The change removes the route from its unit, or removes the deployer of that unit.',
    'Restore the route.',
  ),
};

export type RouteOutcome = keyof typeof ROUTE_OUTCOMES;

export type FailOn = RouteOutcome | 'data-loss';

export const FAIL_ON = [...Object.keys(ROUTE_OUTCOMES), 'data-loss'] as FailOn[];
