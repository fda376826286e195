import type { EnvironmentValues } from '@ws-shared/core';
import type * as z from 'zod';
import type { configSchema, environmentSchema } from './schema/config.js';

export interface Environment extends z.output<typeof environmentSchema> {
  name: string;
  values: EnvironmentValues;
  /** True for `local` when the file does not mention it. */
  builtIn: boolean;
}

export interface Config extends Omit<z.output<typeof configSchema>, 'environments'> {
  /** In the file's order; the built-in `local` comes last. */
  environments: Environment[];
  /** The file's text, for finding the line of a setting. */
  text: string;
}
