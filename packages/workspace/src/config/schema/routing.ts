import { section } from '@ws-shared/core/checking';
import * as z from 'zod';
import { name, portNumber, traefikFields } from './traefik.js';

const URL_KEYS = ['entrypoint', 'service', 'namespace', 'port', 'served'] as const;

const expectationSchema = section({
  url: z
    .string()
    .regex(/^https?:\/\/[^/\s]\S*$/, 'must be an http:// or https:// address')
    .describe('A request. Add `service` or `served`.'),
  entrypoint: name.describe('Where it arrives. Default: where its host is served.'),
  service: name.describe('The Service that must get it.'),
  namespace: name.describe("That Service's namespace."),
  port: z
    .union([portNumber, name], { error: 'must be a port number or name' })
    .describe("That Service's port, as the route names it."),
  served: z.boolean().describe('Whether any route may take it.'),
  host: z
    .string()
    .regex(/^[a-z0-9-]+(?:\.[a-z0-9-]+)*$/, 'must be a host name in lower case')
    .describe('A host. Add `public`.'),
  public: z.boolean().describe('Whether the host can be reached from outside.'),
}).superRefine((expectation, context) => {
  const has = (key: keyof typeof expectation): boolean => (expectation[key] ?? null) !== null;
  const refuse = (message: string, ...path: string[]): void =>
    context.addIssue({ code: 'custom', message, path });
  const allowOnly = (owner: string, ...keys: (keyof typeof expectation)[]): void =>
    keys.filter(has).forEach((key) => refuse(`goes only with "${owner}"`, key));

  if (has('url') === has('host')) return refuse('needs either "url" or "host"');
  if (has('host')) {
    if (!has('public')) refuse('needs "public: true" or "public: false"');
    return allowOnly('url', ...URL_KEYS);
  }
  allowOnly('host', 'public');
  if (has('service') === has('served')) return refuse('needs either "service" or "served"');
  if (has('served')) allowOnly('service', 'namespace', 'port');
});

export const routingFields = {
  ...traefikFields,
  expectations: z.array(expectationSchema).describe('Facts about routing that `validate` checks.'),
};
