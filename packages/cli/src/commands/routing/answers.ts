// What `route` and `routes` print. Their help does not load it.
import { Refusal } from '@ws-shared/problems';
import { formatExplanation, formatRoutes } from '@ws-shared/reports';
import { requestFor, type Semantics } from '@ws-shared/routing/matching';
import { hideSecrets } from '@ws-shared/system/secrets';
import {
  explainRequest,
  isOpen,
  joinLoose,
  listDeclared,
  listOpenHosts,
  listRoutes,
} from '@ws-shared/validate/routes';
import { printJson, printNotice, printResult, resultColors } from '../../output.js';
import { loadRoutes } from './load.js';
import type { LoadOptions } from './options.js';

export interface RouteOptions extends LoadOptions {
  semantics?: Semantics;
  entrypoint?: string;
  class?: string;
  method: string;
  header?: string[];
  from?: string;
  follow?: boolean;
}

export async function printExplanation(
  url: string,
  paths: string[],
  options: RouteOptions,
): Promise<void> {
  const { semantics, entrypoint, method, header: headers, from, follow } = options;
  const request = requestFor(url, { method, headers, from });
  const loaded = await loadRoutes(paths, options, ({ isNamed }) => isNamed);
  const { snapshots, workspace, partial } = loaded;
  const missing = loaded.missing.map(({ path }) => path);
  if (missing.length > 0 && snapshots.every(({ resources }) => resources.length === 0)) {
    throw new Refusal({
      message: 'no route could be read, so there is no answer',
      fix: 'See the reasons above.',
    });
  }
  const explanation = await explainRequest(
    { snapshots: paths.length > 0 ? joinLoose(snapshots) : snapshots, workspace },
    url,
    { request, semantics, entrypoint, className: options.class, follow },
  );
  const { environment, notes } = explanation;
  if (missing.length > 0) notes.push('Some routes were left out, so this may be wrong.');
  if (environment !== null && partial.includes(environment)) {
    notes.push(
      `Environment ${environment} has other units, whose routes may win. Give no paths to include them.`,
    );
  }
  const shown = hideSecrets(explanation, workspace.secrets);
  if (options.json) printJson({ ...shown, missing });
  else printResult(formatExplanation(shown, resultColors));
}

export async function printRoutes(
  paths: string[],
  options: LoadOptions & { open?: boolean },
): Promise<void> {
  const { snapshots, missing, workspace } = await loadRoutes(paths, options);
  const all = hideSecrets(listRoutes(snapshots), workspace.secrets);
  const routes = options.open ? all.filter(isOpen) : all;
  const openHosts = listOpenHosts(all);
  const declared = hideSecrets(listDeclared(snapshots), workspace.secrets);
  if (options.json)
    printJson({ routes, openHosts, declared, missing: missing.map(({ path }) => path) });
  else if (routes.length + declared.length > 0)
    printResult(formatRoutes(routes, declared, resultColors));
  else if (all.length === 0) printNotice('Found no route.');
  if (options.open && !options.json && all.length > 0) {
    const hosts = new Set(
      all.flatMap((one) => (one.isUnused ? [] : `${one.environment} ${one.host}`)),
    );
    printNotice(
      `Hosts with a path that has no known authentication or allow-list: ${openHosts.length} of ${hosts.size}. An application may have a login of its own.`,
    );
  }
}
