import { groupBy } from '@ws-shared/collections';
import { alignColumns, oneLine, PLAIN, type Palette } from '../text/terminal.js';
import type { ListedRoute } from '@ws-shared/validate/routes';

function routeCells({ url, match, path, backend, exposure, tls, entry }: ListedRoute): string[] {
  return [url, match.replace(` ${path}`, ''), backend, exposure, tls ?? '-', entry];
}

export function formatRoutes(routes: readonly ListedRoute[], colors: Palette = PLAIN): string {
  const groups = groupBy(routes, ({ environment, overlay }) =>
    environment === null ? overlay : `Environment ${environment}`,
  );
  const tables = [...groups].map(([title, members]) => {
    const [header = '', ...lines] = alignColumns([
      ['URL', 'MATCH', 'BACKEND', 'EXPOSURE', 'TLS', 'ENTRY'],
      ...members.map(routeCells),
    ]);
    const rows = members.flatMap(({ exposure, fault }, index) => {
      const line = lines[index] ?? '';
      const row = exposure === 'public' ? colors.yellow(line) : line;
      return fault === null ? row : [row, colors.red(`  ! ${oneLine(fault)}`)];
    });
    return [colors.bold(oneLine(title)), colors.dim(header), ...rows].join('\n');
  });
  return tables.join('\n\n');
}
