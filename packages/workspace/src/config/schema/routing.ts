import { section } from '@ws-shared/core/checking';
import * as z from 'zod';
import { name, portNumber, traefikFields } from './traefik.js';

const URL_KEYS = ['entrypoint', 'namespace', 'port', 'from'] as const;
const DEMANDS = ['service', 'served', 'status', 'redirect', 'forwardedPath'] as const;

const expectationSchema = section({
  url: z
    .string()
    .regex(/^https?:\/\/[^/\s]\S*$/, 'must be an http:// or https:// address')
    .describe('A GET request. Add what must become of it.'),
  entrypoint: name.describe('Where it arrives. Default: where its host is served.'),
  from: z
    .string()
    .regex(/^[\da-fA-F.:]+$/, 'must be an IP address')
    .describe("The client's address."),
  service: name.describe('The Service that must get it.'),
  namespace: name.describe("That Service's namespace."),
  port: z
    .union([portNumber, name], { error: 'must be a port number or name' })
    .describe("That Service's port, as the route names it."),
  served: z.boolean().describe('Whether any route may take it.'),
  status: z.int().min(100).max(599).describe('The status with which Traefik itself must answer.'),
  redirect: name.describe('The `Location` that it must be sent to.'),
  forwardedPath: z
    .string()
    .regex(/^\//, 'must start with "/"')
    .describe('The path and query that its backend must get.'),
  authenticated: z
    .boolean()
    .describe('Whether the request, or every route of the host, is behind authentication.'),
  host: z
    .string()
    .regex(/^[a-z0-9-]+(?:\.[a-z0-9-]+)*$/, 'must be a host name in lower case')
    .describe('A host. Add `public` or `authenticated`.'),
  public: z.boolean().describe('Whether the host can be reached from outside.'),
}).superRefine((expectation, context) => {
  const has = (key: keyof typeof expectation): boolean => (expectation[key] ?? null) !== null;
  const refuse = (message: string, ...path: string[]): void =>
    context.addIssue({ code: 'custom', message, path });
  const allowOnly = (owner: string, ...keys: (keyof typeof expectation)[]): void =>
    keys.filter(has).forEach((key) => refuse(`goes only with "${owner}"`, key));

  if (has('url') === has('host')) return refuse('needs either "url" or "host"');
  if (has('host')) {
    if (!has('public') && !has('authenticated'))
      refuse('needs "public: true" or "public: false", or "authenticated"');
    return allowOnly('url', ...URL_KEYS, ...DEMANDS);
  }
  allowOnly('host', 'public');
  if (has('service') && has('served')) return refuse('needs either "service" or "served"');
  if (!DEMANDS.some(has) && !has('authenticated')) {
    return refuse(
      'needs either "service" or "served", or "status", "redirect", "forwardedPath" or "authenticated"',
    );
  }
  if (!has('service')) allowOnly('service', 'namespace', 'port');
});

export const routingFields = {
  ...traefikFields,
  expectations: z.array(expectationSchema).describe('Facts about routing that `validate` checks.'),
};
