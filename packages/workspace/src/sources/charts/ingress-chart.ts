import { traceValues } from '@ws-shared/core';
import type { Origin } from '../origin.js';
import type { Release } from './releases.js';

/** The resources of a release of our chart, with each field traced to the value that decides it. */
export function chartOrigins({ values, namespace }: Release): Origin[] {
  return traceValues(values.value, { namespace }).map(({ resource, source, entry }) => ({
    value: resource,
    spotOf: (path) => values.spotOf(source(path)),
    formerIds: [],
    generated: entry?.derivesHosts,
    domains: entry?.domains,
    selfSignedSecrets: entry?.selfSignedSecrets,
  }));
}
