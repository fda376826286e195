import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import { isResource, parseYaml, resourceId } from '@ws-shared/manifests';
import { formatProblem } from '@ws-shared/problems';
import { buildOverlays, openRepository } from '@ws-shared/workspace';

interface Options {
  overlay: string;
  outputFile: string;
}

/** Nx copies outputs into its cache, which may be remote, so a Secret gives way to its name. */
function withoutSecrets(stream: string, overlay: string): string {
  const documents = stream.split(/^---\n/m).map((text) => {
    const [resource] = text.includes('kind: Secret') ? parseYaml(text, overlay) : [];
    if (!isResource(resource) || resource.kind !== 'Secret') return text;
    console.warn(`Left out ${resourceId(resource)}`);
    return `# Left out: ${JSON.stringify(resourceId(resource))}\n`;
  });
  return documents.join('---\n');
}

export default async function build(
  { overlay, outputFile }: Options,
  { root }: ExecutorContext,
): Promise<{ success: boolean }> {
  const output = resolve(root, outputFile);
  rmSync(output, { force: true });
  const result = (await buildOverlays(openRepository(root), [overlay], {})).get(overlay);
  if (result?.status !== 'built') {
    console.error(
      result?.status === 'failed'
        ? result.problems.map(formatProblem).join('\n')
        : `${overlay} was not built: ${result?.reason}`,
    );
    return { success: false };
  }
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, withoutSecrets(result.text, overlay));
  console.log(`Wrote ${outputFile}`);
  return { success: true };
}
