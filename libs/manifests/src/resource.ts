/** A Kubernetes object as a user wrote it: nothing but `apiVersion` and `kind` is checked. */
export interface Resource {
  apiVersion: string;
  kind: string;
  metadata?: {
    name?: string;
    namespace?: string;
    labels?: Record<string, string> | null;
    annotations?: Record<string, string> | null;
  };
  spec?: unknown;
  [field: string]: unknown;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isResource(value: unknown): value is Resource {
  return isRecord(value) && typeof value.apiVersion === 'string' && typeof value.kind === 'string';
}

/** `Kind/namespace/name`, or `Kind/name` without a namespace. */
export function resourceId({ kind, metadata }: Resource): string {
  const [namespace, name] = [metadata?.namespace, metadata?.name];
  return `${kind}${namespace ? `/${namespace}` : ''}${name ? `/${name}` : ''}`;
}
