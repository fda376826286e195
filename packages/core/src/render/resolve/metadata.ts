import type { FieldPath } from '@ws-shared/problems';
import { ANNOTATIONS } from '../../naming.js';
import type { Entry, MetadataValue, Values } from '../../values/schema.js';
import type { Source } from '../sources.js';
import type { WrittenEntry } from './settings.js';

export interface Text {
  value: string;
  source: Source;
}

/** Labels or annotations, by key. */
export type Metadata = Map<string, Text>;

const ROUTER_ANNOTATIONS = [
  ['entrypoints', ANNOTATIONS.entrypoints],
  ['tls', ANNOTATIONS.routerTls],
  ['priority', ANNOTATIONS.priority],
] as const;

/** Only an entry's `null` drops a key: Helm may remove the root's before the chart sees them. */
function mergeInto(
  merged: Metadata,
  layer: Record<string, MetadataValue> | null | undefined,
  at: FieldPath,
): void {
  for (const [key, value] of Object.entries(layer ?? {})) {
    if (value !== null) merged.set(key, { value: String(value), source: [...at, key] });
    else if (at[0] === 'ingresses') merged.delete(key);
  }
}

/** The labels and annotations that the user asked for, those of `traefik.router` included. */
export function resolveMetadata(entry: WrittenEntry): { annotations: Metadata; labels: Metadata } {
  const annotations: Metadata = new Map();
  const labels: Metadata = new Map();
  const mergeLevel = (level: Values | Entry, at: FieldPath): void => {
    for (const [setting, key] of ROUTER_ANNOTATIONS) {
      const value = level.traefik?.router?.[setting];
      if (value == null) continue;
      annotations.set(key, { value: String(value), source: [...at, 'traefik', 'router', setting] });
    }
    mergeInto(annotations, level.traefik?.annotations, [...at, 'traefik', 'annotations']);
    mergeInto(annotations, level.annotations, [...at, 'annotations']);
    mergeInto(labels, level.labels, [...at, 'labels']);
  };
  mergeLevel(entry.root, []);
  mergeLevel(entry.given, entry.at);
  return { annotations, labels };
}
