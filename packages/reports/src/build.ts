import { BUILT_MARK } from '@ws-shared/layout';
import { toYaml } from '@ws-shared/manifests';
import { counted, firstFew, formatProblem } from '@ws-shared/problems';
import type { BuildResult, BuiltUnit } from '@ws-shared/validate';
import { indent, oneLine, printable, type Palette } from './text/terminal.js';

/** A YAML stream in which a comment says where each object comes from. */
export function formatBuild(built: readonly BuiltUnit[]): string {
  return built
    .flatMap(({ unit, resources }) => {
      const { cluster } = unit.destination;
      // Some parsers take these characters for the end of a comment's line.
      const source = oneLine(unit.id + (cluster === null ? '' : ` (${cluster})`)).replace(
        /[\u2028\u2029]/g,
        ' ',
      );
      return resources.map((resource) => `${BUILT_MARK} ${source}\n${toYaml(resource)}`);
    })
    .join('---\n');
}

/** What the stream lacks, for stderr. */
export function buildNotices(
  { built, missing, undeployed }: BuildResult,
  colors: Palette,
): string[] {
  const secrets = built.flatMap((unit) => unit.secrets);
  const clusters = [...new Set(built.flatMap(({ unit }) => unit.destination.cluster ?? []))].sort();
  const notes = [
    secrets.length > 0 && `left out ${counted(secrets.length, 'Secret')}: ${firstFew(secrets)}`,
    undeployed.length > 0 &&
      `left out ${counted(undeployed.length, 'unit')} that nothing here deploys: ${firstFew(undeployed)}`,
    clusters.length > 1 &&
      `these are the objects of ${firstFew(clusters)}; --env picks one cluster`,
  ];
  return [
    ...notes.flatMap((note) => (note ? `${colors.yellow('note:')} ${oneLine(note)}` : [])),
    ...missing.map(({ overlay, problems }) => {
      const reasons = indent(printable(problems.map(formatProblem).join('\n')), '  ');
      return `${colors.red('error:')} objects of ${oneLine(overlay)} are missing\n${reasons}`;
    }),
    ...(built.length + missing.length === 0
      ? [`${colors.red('error:')} there is nothing to build`]
      : []),
  ];
}
