import { groupBy } from '@ws-shared/collections';
import type { DeclaredHost, ListedRoute } from '@ws-shared/validate/routes';
import { alignColumns, oneLine, PLAIN, type Palette } from '../text/terminal.js';

const ACCESS_CELLS: Record<ListedRoute['access']['level'], string> = {
  open: 'none known',
  'sign-in': 'sign-in path',
  'allow-list': 'allow-list',
  authentication: 'authentication',
  redirect: 'redirect only',
  'not-served': '-',
};

function authenticationCell({ access: { level, by, unknown } }: ListedRoute): string {
  const known = (level === 'authentication' && by.join(', ')) || ACCESS_CELLS[level];
  return unknown.length > 0 ? `${known} (+ ${unknown.join(', ')})` : known;
}

function routeCells(route: ListedRoute): string[] {
  const { url, match, path, backend, exposure, tls, entry } = route;
  return [
    url,
    match.replace(` ${path}`, ''),
    backend,
    exposure,
    authenticationCell(route),
    tls ?? '-',
    entry,
  ];
}

function titleOf({ environment, overlay, isUnused }: ListedRoute): string {
  const name = environment === null ? overlay : `Environment ${environment}`;
  return isUnused ? `${name} (nothing here deploys these)` : name;
}

function routeTables(routes: readonly ListedRoute[], colors: Palette): string[] {
  return [...groupBy(routes, titleOf)].map(([title, members]) => {
    const [header = '', ...lines] = alignColumns([
      ['URL', 'MATCH', 'BACKEND', 'EXPOSURE', 'AUTH', 'TLS', 'ENTRY'],
      ...members.map(routeCells),
    ]);
    const rows = members.flatMap(({ exposure, fault }, index) => {
      const line = lines[index] ?? '';
      const row = exposure === 'public' ? colors.yellow(line) : line;
      return fault === null ? row : [row, colors.red(`  ! ${oneLine(fault)}`)];
    });
    return [colors.bold(oneLine(title)), colors.dim(header), ...rows].join('\n');
  });
}

export function formatRoutes(
  routes: readonly ListedRoute[],
  declared: readonly DeclaredHost[],
  colors: Palette = PLAIN,
): string {
  const hosts = [...groupBy(declared, ({ environment }) => environment)].map(([name, members]) =>
    [
      colors.bold(
        oneLine(
          `Hosts in the values of charts that were not rendered${name === null ? '' : `, in environment ${name}`}`,
        ),
      ),
      ...alignColumns(members.map(({ host, file, line }) => [host, `${file}:${line}`])),
    ].join('\n'),
  );
  const tables = (isUnused: boolean): string[] =>
    routeTables(
      routes.filter((route) => route.isUnused === isUnused),
      colors,
    );
  return [...tables(false), ...hosts, ...tables(true)].join('\n\n');
}
