import type { ShownTraefik } from '@ws-shared/validate/routes';

function describeSource({ from, source, file, line }: ShownTraefik['sources'][number]): string {
  const place = `${source}${file === null ? '' : ` (${file}:${line})`}`;
  if (from === 'stated') return `stated in ${place}`;
  if (from === 'read') return `read from ${place}`;
  return source === null ? 'assumed' : `assumed from ${place}`;
}

/** Such as `Traefik 3.6.7: settings read from …; version stated in ws-shared.yaml`. */
export function describeTraefik({ name, version, sources }: ShownTraefik): string {
  const parts = sources.map(
    (one) => `${one.settings.join(', ') || 'settings'} ${describeSource(one)}`,
  );
  return `Traefik ${version}${name === 'traefik' ? '' : ` "${name}"`}: ${parts.join('; ')}`;
}
