import { environmentValuesSchema } from '@ws-shared/core';
import { section } from '@ws-shared/core/checking';
import * as z from 'zod';
import { clusterFields, chartsField } from './cluster.js';
import { routingFields } from './routing.js';
import { acceptSchema, diffSchema, validateSchema } from './validate.js';

export const CONFIG_VERSION = 1;

const environmentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]*$/, 'must be letters, digits, "-", "_" or "."');

const providedSchema = z.array(
  z.strictObject({
    kind: z
      .string()
      .regex(/^[A-Z][A-Za-z0-9]*$/, 'must be a kind, such as Secret')
      .describe('Such as `Secret`. `Pod` stands for the pods of the Service of that name.'),
    name: z.string().min(1).describe('`*` matches any text.'),
    namespace: z.string().min(1).nullish().describe('`*` matches any text. Default: every one.'),
  }),
);

export const environmentSchema = section({
  overlays: z
    .array(z.string().min(1))
    .describe(
      "Globs of its overlay folders. Default: folders of the environment's name under `overlays/`.",
    ),
  values: environmentValuesSchema.describe("The chart's root values."),
  provided: providedSchema.describe('Objects that its cluster has although no unit shows them.'),
  ...routingFields,
  ...clusterFields,
});

export const configSchema = section({
  version: z.literal(CONFIG_VERSION).describe('The format version.'),
  environments: z.record(environmentName, environmentSchema.nullable()).describe('By name.'),
  provided: providedSchema.describe('Objects that every cluster has although no unit shows them.'),
  repositories: z
    .array(
      z
        .strictObject({
          url: z.string().min(1).describe('As deployers write it, in any spelling.'),
          path: z
            .string()
            .regex(/^[^/]/, "must start at this repository's root")
            .nullish()
            .describe("Its checkout, such as `../argocd-eda`. Default: this repository's root."),
          external: z
            .boolean()
            .nullish()
            .describe('It is another repository, of which there is no checkout.'),
        })
        .refine(({ path, external }) => !(external && path), {
          path: ['external'],
          message: 'is for a repository without a checkout, so it cannot go with path',
        }),
    )
    .describe('The git repositories that deployers name, besides the remotes of this one.'),
  charts: chartsField,
  validate: validateSchema,
  accept: acceptSchema,
  diff: diffSchema,
});
