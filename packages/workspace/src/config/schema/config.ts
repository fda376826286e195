import { environmentValuesSchema } from '@ws-shared/core';
import { section } from '@ws-shared/core/checking';
import * as z from 'zod';
import { clusterFields, chartsField } from './cluster.js';
import { routingFields } from './routing.js';
import { validateSchema } from './validate.js';

export const CONFIG_VERSION = 1;

const environmentName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]*$/, 'must be letters, digits, "-", "_" or "."');

export const environmentSchema = section({
  overlays: z
    .array(z.string().min(1))
    .describe(
      "Globs of its overlay folders. Default: folders of the environment's name under `overlays/`.",
    ),
  values: environmentValuesSchema.describe("The chart's root values."),
  ...routingFields,
  ...clusterFields,
});

export const configSchema = section({
  version: z.literal(CONFIG_VERSION).describe('The format version.'),
  environments: z.record(environmentName, environmentSchema.nullable()).describe('By name.'),
  charts: chartsField,
  validate: validateSchema,
});
