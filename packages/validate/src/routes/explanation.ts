import type { Exposure, Route } from '@ws-shared/routing';
import type { Semantics } from '@ws-shared/routing/matching';
import type { ShownTrace } from './trace.js';
import type { ShownTraefik } from './traefiks.js';

/** One rule for a request's host, and where it is written. */
export interface Candidate {
  /** The first backend's name, namespace and port. Null for a redirect. */
  service: string | null;
  namespace: string | null;
  port: number | string | null;
  /** All that it sends requests to, in words. */
  target: string;
  resource: string;
  host: string;
  /** Such as `Prefix /api`. */
  rule: string;
  overlay: string;
  file: string;
  line: number;
  middlewares: { name: string; type: string | null; allowList?: string[] }[];
  exposure: Exposure;
  redirect?: Route['redirect'];
}

/** Where a request goes, and what `route --json` prints. */
export interface Explanation {
  url: string;
  semantics: Semantics;
  environment: string | null;
  entrypoint: string | null;
  outcome: 'match' | 'redirect' | 'error' | 'tie' | 'none' | 'unknown';
  /** The outcome in words. */
  summary: string;
  /** Null unless one backend is certain to get the request. */
  match: Candidate | null;
  /** The rule that takes the request, whatever it does with it; in a tie, each that may. */
  winners: Candidate[];
  priority: number | null;
  losers: (Candidate & { reason: string })[];
  /** Null where the other semantics come to the same. */
  differs: { semantics: Semantics; summary: string; winners: Candidate[] } | null;
  trace: ShownTrace;
  /** Null where no Traefik answers. */
  traefik: ShownTraefik | null;
  /** The certificate that an HTTPS client gets, in words. Null where that is not known. */
  certificate: string | null;
  /** What may route the host, although its routes were not seen. */
  unseen: { file: string; line: number; reason: string }[];
  notes: string[];
}
