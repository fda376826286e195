import type { Backend, Place, Route } from '../route.js';
import type { Traefik } from '../traefik/traefik.js';
import type { Request } from './request.js';

export const SEMANTICS = ['traefik', 'spec'] as const;
export type Semantics = (typeof SEMANTICS)[number];

export interface SimulationOptions {
  /** Default: `traefik`, or `spec` for a host that only other controllers serve. */
  semantics?: Semantics;
  /** Default: the one that serves the request's host. */
  entrypoint?: string;
  /** Leaves out the routes of other classes, and takes this one for Traefik's unless it is known not to be. */
  className?: string;
  /** Follows redirects to hosts of the cluster. */
  follow?: boolean;
}

export interface Loser {
  route: Route;
  reason: string;
}

/** Which route takes a request. */
export interface Decision {
  /**
   * The routes that take the request: none when nothing matches, and several when chance picks one
   * and the choice matters.
   */
  winners: Route[];
  /** The other routes for the request's host. */
  losers: Loser[];
  /** Where the request arrives. Only Traefik has entrypoints. */
  traefik?: Traefik;
  entrypoint?: string;
  /** Traefik's priority of the winners. */
  priority?: number;
  /** The entrypoint redirects it before any route is tried. */
  isRedirected?: true;
}

export interface Step {
  kind: 'entrypoint' | 'router' | 'middleware' | 'backend';
  name: string;
  /** The type of a middleware, such as `stripPrefix`. */
  type?: string;
  /** What it does with this request, such as `makes the path /users`. */
  effect: string;
  /** The object that defines it. */
  place?: Place;
  /** Only some clients pass, and the trace goes on as one of them. The others get `status`, if it is known. */
  gate?: { by: 'authentication' | 'address'; status?: number };
  /** A plugin, or a middleware that is not here. The trace goes on as if it changed nothing. */
  isNotSimulated?: true;
}

export interface Response {
  /**
   * - `forwarded`: a backend gets it.
   * - `answered`: Traefik itself answers it, as it does a CORS preflight request.
   * - `refused`: a middleware turns it away.
   * - `error`: a route takes it, but cannot serve it.
   * - `none`: no route takes it.
   * - `no-handshake`: the TLS connection fails.
   * - `unknown`: something that is not simulated takes it, such as a TCP route.
   */
  outcome:
    | 'forwarded'
    | 'redirect'
    | 'answered'
    | 'refused'
    | 'error'
    | 'none'
    | 'no-handshake'
    | 'unknown';
  /** The status that Traefik itself answers with. Missing when a backend answers. */
  status?: number;
  location?: string;
  backend?: Backend;
  /** The path and query that the backend receives. */
  path?: string;
}

/** One way that a request takes, to its end. */
export interface Course {
  steps: Step[];
  response: Response;
  /** The last route that it went through. */
  route?: Route;
}

export interface Trace extends Decision, Course {
  request: Request;
  /** The semantics that were used, which may not be the ones that were asked for. */
  semantics: Semantics;
  /** The other ways that the request may take, through a tie or weighted backends. */
  alternatives: Course[];
  /** What the other semantics decide, when that is something else. */
  otherwise?: Decision;
  /** Other entrypoints that serve the same URL from somewhere else. */
  elsewhere: Decision[];
  /** What the answer takes on trust, in whole sentences. */
  notes: string[];
  /** With `follow`: the requests that the redirects lead to, in order. */
  followed: Trace[];
  /** With `follow`: the redirects never end. */
  isLoop: boolean;
}
