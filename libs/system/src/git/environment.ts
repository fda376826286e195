import { isatty } from 'node:tty';
import { UsageError } from '@ws-shared/problems';

export const TIME_LIMIT_VARIABLE = 'WS_SHARED_GIT_TIMEOUT';

/** git sets these for hooks and aliases. They would override the folder that we run git in. */
const NAMES_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|NAMESPACE|SHALLOW_FILE|GRAFT_FILE|CONFIG|\w+_PATHSPECS)$/;

/** How long a remote may stay silent, in seconds. */
export function timeLimit(): number {
  const given = process.env[TIME_LIMIT_VARIABLE] || '30';
  const seconds = Number(given);
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new UsageError({
    message: `${TIME_LIMIT_VARIABLE} is "${given}"`,
    fix: 'Set it to a number of seconds, above 0 and up to 86400.',
  });
}

/** Unsets the variables that name a repository. Also for programs that run git, as kustomize does. */
export function withoutRepository(): NodeJS.ProcessEnv {
  const names = Object.keys(process.env).filter((name) => NAMES_A_REPOSITORY.test(name));
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** Settings go in variables, after the user's own, because arguments are visible to other users. */
function settingVariables(settings: Iterable<readonly [string, string]>): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {};
  let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of settings) {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count}`] = value;
    variables.GIT_CONFIG_COUNT = `${++count}`;
  }
  return variables;
}

export interface GitEnvironment {
  /** Added to the user's environment. */
  env?: NodeJS.ProcessEnv;
  /** git settings for this run. A key that has several values needs the list form. */
  settings?: Record<string, string> | readonly (readonly [string, string])[];
}

/** `silenceMs` is given for a command that reaches a remote. */
export function gitEnvironment(
  { env, settings = [] }: GitEnvironment,
  silenceMs?: number,
): NodeJS.ProcessEnv {
  return {
    ...(silenceMs !== undefined && {
      GIT_TERMINAL_PROMPT: isatty(2) ? '1' : '0',
      // Ends git's HTTP helper, which outlives a git that was stopped.
      GIT_HTTP_LOW_SPEED_LIMIT: '1',
      GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil(silenceMs / 1000) + 1),
    }),
    ...process.env,
    ...withoutRepository(),
    ...settingVariables(Array.isArray(settings) ? settings : Object.entries(settings)),
    ...env,
  };
}
