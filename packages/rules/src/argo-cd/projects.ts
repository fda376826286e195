// What an AppProject permits, as Argo CD 3 decides it. A test holds this to the real program.
import { cached } from '@ws-shared/collections';
import { field, globPattern, listAt, textAt, type Resource } from '@ws-shared/manifests';
import { matchesPattern, patternError } from '@ws-shared/routing/patterns';

const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' };

const patterns = new Map<string, RegExp>();

function matches(glob: string, text: string, stopsAtSlash = false): boolean {
  if (glob === '*') return true;
  const compile = (): RegExp => globPattern(glob, { stopsAtSlash });
  return cached(patterns, `${stopsAtSlash} ${glob}`, compile).test(text);
}

const isDenial = (pattern: string): boolean => pattern.startsWith('!');

/** A pattern that starts with `!` takes all that the rest of it does not match. */
function takes(pattern: string, text: string): boolean {
  return isDenial(pattern) ? !matches(pattern.slice(1), text) : matches(pattern, text);
}

/** Argo CD compares addresses in lower case and without `.git`, but a final slash counts. */
function normalisedUrl(url: string): string {
  // Argo CD escapes braces as it parses a URL, so they give no alternatives.
  const lower = url.trim().toLowerCase().replaceAll('{', '%7B');
  const isScpLike = /^[^/:]*@[^@]+$/.test(lower);
  return (isScpLike ? lower.replace(':', '/') : lower).replace(/\.git$|^ssh:\/\//g, '');
}

export function permitsSource({ spec }: Resource, url: string): boolean {
  const address = normalisedUrl(url);
  const entries = listAt(spec, 'sourceRepos').map((item) => {
    const pattern = String(item);
    const glob = normalisedUrl(pattern.replace(/^!/, ''));
    // A lone `*` matches a slash too, but not after a `!`.
    const isMatch = pattern === '!*' ? !address.includes('/') : matches(glob, address, true);
    return { denies: isDenial(pattern), takesIt: isMatch !== isDenial(pattern) };
  });
  return entries.some((one) => one.takesIt) && !entries.some((one) => one.denies && !one.takesIt);
}

/** An Application gives its cluster's name or its server. Argo CD knows both. */
export interface Cluster {
  name?: string;
  server?: string;
}

/** What is certain of an Application's cluster, and what is likely. Its own cluster may be renamed. */
export function clusterOf({ spec }: Resource): { certain: Cluster; likely: Cluster } {
  const name = textAt(spec, 'destination', 'name');
  const server = textAt(spec, 'destination', 'server')?.replace(/\/+$/, '');
  const certain = name === IN_CLUSTER.name ? IN_CLUSTER : { name, server };
  return { certain, likely: server === IN_CLUSTER.server ? IN_CLUSTER : certain };
}

/** A name or a server that is not known is taken to be one that the project permits. */
export function permitsDestination({ spec }: Resource, cluster: Cluster, namespace = ''): boolean {
  const entries = listAt(spec, 'destinations').map((item) => {
    const [name = '', server = '', place = ''] = ['name', 'server', 'namespace'].map((key) =>
      textAt(item, key),
    );
    const hasName = cluster.name === undefined ? name !== '' : takes(name, cluster.name);
    const hasServer = cluster.server === undefined ? server !== '' : takes(server, cluster.server);
    const hasNamespace = takes(place, namespace);
    const isServerCertain = hasServer && (cluster.server !== undefined || server === '*');
    const permits = (hasName || hasServer) && hasNamespace;
    const denies =
      (isDenial(name) && !hasName) ||
      (isDenial(server) && !hasServer && hasNamespace) ||
      (isDenial(place) && !hasNamespace && isServerCertain);
    return { permits, denies: denies && !permits };
  });
  return entries.some(({ permits }) => permits) && !entries.some(({ denies }) => denies);
}

/** The list of the project that keeps an object out, if one does. */
export function refusingList(
  { spec }: Resource,
  object: { group: string; kind: string; name: string },
  scope: 'cluster' | 'namespace',
): string | undefined {
  const lists = (key: string): boolean =>
    listAt(spec, key).some(
      (item) =>
        matches(textAt(item, 'kind') ?? '', object.kind) &&
        matches(textAt(item, 'group') ?? '', object.group) &&
        (scope === 'namespace' || matches(textAt(item, 'name') ?? '*', object.name)),
    );
  const [allowed, denied] = [`${scope}ResourceWhitelist`, `${scope}ResourceBlacklist`];
  const isOpen = scope === 'namespace' && !Array.isArray(field(spec, allowed));
  if (!isOpen && !lists(allowed)) return allowed;
  return lists(denied) ? denied : undefined;
}

/** Each item of a list of namespaces is a glob, or a regular expression between slashes. */
export function listsNamespace(items: readonly unknown[], namespace: string): boolean {
  return items.map(String).some((item) => {
    const expression = /^\/(.*)\/$/.exec(item)?.[1];
    if (expression === undefined) return matches(item, namespace);
    // Argo CD also reads lookaheads, which RE2 does not. Such an item may match.
    return patternError(expression) !== undefined || matchesPattern(expression, namespace);
  });
}
