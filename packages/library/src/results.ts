// The published promise. It imports nothing, so that the declarations stand alone. The compiler
// holds the inner packages to it, and a test finds a field that it lacks.

/** A Kubernetes object. */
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

/** One thing to change. An error that is thrown for bad input lists them as `problems`. */
export interface Problem {
  message: string;
  fix?: string;
  file?: string;
  line?: number;
  /** The keys and indexes that lead to the field. */
  path?: readonly (string | number)[];
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warning';
  message: string;
  fix: string;
  /** The source to edit, relative to the repository's root. */
  file: string;
  line: number;
  overlay: string | null;
  /** `Kind/namespace/name`. */
  resource: string | null;
}

export interface OverlayResult {
  path: string;
  status: 'passed' | 'failed' | 'skipped';
  cached: boolean;
  environment: string | null;
  /** Whether it built. It can still have failed on a finding. */
  built: boolean;
  durationMs: number;
  /** Set for a plain manifest, which is read and not built. */
  manifest?: true;
  /** Why it was skipped. */
  reason?: string;
}

/** What `ws-shared validate --json` prints. */
export interface Report {
  overlays: OverlayResult[];
  findings: Finding[];
  /** References that could not be checked, counted by rule. */
  notChecked: Record<string, number>;
  durationMs: number;
}
