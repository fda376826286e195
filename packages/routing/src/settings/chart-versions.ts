import gte from 'semver/functions/gte.js';
import valid from 'semver/functions/valid.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';

/** The first release of Traefik's chart that runs each release of Traefik. */
const FIRST_CHARTS = `
  22.3.0=2.10.0 23.0.1=2.10.1 23.2.0=2.10.4 25.0.0=2.10.5 26.0.0=2.10.6 26.1.0=2.11.0
  27.0.1=2.11.1 27.0.2=2.11.2 28.0.0=3.0.0 28.2.0=3.0.1 28.3.0=3.0.2 29.0.0=3.0.4 30.0.0=3.1.0
  30.1.0=3.1.2 31.1.0=3.1.3 31.1.1=3.1.4 32.1.0=3.1.5 32.1.1=3.1.6 33.0.0=3.2.0 33.1.0=3.2.1
  33.2.0=3.2.2 34.0.0=3.3.1 34.1.0=3.3.2 34.3.0=3.3.3 34.4.1=3.3.4 35.0.0=3.3.5 35.0.1=3.3.6
  35.3.0=3.4.0 36.0.0=3.4.1 36.3.0=3.4.3 37.0.0=3.5.0 37.1.0=3.5.1 37.1.1=3.5.2 37.1.2=3.5.3
  37.3.0=3.6.0 37.4.0=3.6.2 38.0.0=3.6.5 38.0.2=3.6.6 39.0.0=3.6.7 39.0.1=3.6.8 39.0.3=3.6.9
  39.0.5=3.6.10 39.0.6=3.6.11 39.0.7=3.6.12 39.0.8=3.6.13 39.0.9=3.6.15 40.0.0=3.7.0
  40.1.0=3.7.1 40.3.0=3.7.4 41.0.0=3.7.5 41.0.2=3.7.6 41.1.0=3.7.9 41.2.0=3.7.10 41.3.0=3.7.11`
  .trim()
  .split(/\s+/)
  .map((pair) => pair.split('=') as [chart: string, traefik: string]);

const CHARTS = FIRST_CHARTS.map(([chart]) => chart);
const NEWEST_MAJOR = parseInt(CHARTS.at(-1) ?? '');

/**
 * The release that a chart's version or range stands for. A range gives the newest that we know of.
 * No version, or a range that allows later majors, gives nothing.
 */
export function chartRelease(version: string | undefined): { major?: number; traefik?: string } {
  const exact = valid(version);
  const range = exact === null && version ? validRange(version) : null;
  if (exact === null && (range === null || maxSatisfying(['9999.0.0'], range))) return {};
  const chart = exact ?? maxSatisfying(CHARTS, range ?? '') ?? minVersion(range ?? '')?.version;
  if (chart === undefined) return {};
  const major = parseInt(chart);
  const row =
    major > NEWEST_MAJOR ? undefined : FIRST_CHARTS.findLast(([first]) => gte(chart, first));
  return { major, traefik: row?.[1] };
}
