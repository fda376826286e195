import { isRecord, parseYaml } from '@ws-shared/manifests';
import { UserError, type Problem } from '@ws-shared/problems';
import type { Disk } from '../../graph/disk.js';

/** Why Helm would refuse a values file whatever the chart is. One that is missing is passed over. */
export function unreadableValuesFile(disk: Disk, file: string): Problem[] {
  const { type, bytes } = disk.file(file);
  // git-crypt leaves a file binary, with a zero byte first, until it is unlocked.
  if (type !== 'file' || bytes?.[0] === 0) return [];
  try {
    const documents = parseYaml(disk.readText(file), file, 'last-key-wins');
    if (documents.every((document) => document === null || isRecord(document))) return [];
    return [{ file, line: 1, message: 'is no map of values', fix: 'Write each as "key: value".' }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [...error.problems];
  }
}
