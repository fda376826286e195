import type { EnvironmentValues } from '@ws-shared/core';
import type { TraefikSettings } from '@ws-shared/routing';
import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';
import type { ComponentUse } from './components/use.js';

export type Severity = 'error' | 'warning';

/** A resource and where it was built. */
export interface Subject {
  resource: Resource;
  /** The overlay folder or manifest file that it came from. */
  overlay: string;
  /** Our chart derived its hosts from the environment's suffixes. */
  generated?: boolean;
  /** The suffixes that our chart was given, if it made this. */
  domains?: EnvironmentValues['domains'];
  /** Reading it reads the overlay's files, so rules ask only about labelled resources. */
  components?: ComponentUse;
}

/** What is deployed together: one environment's overlays, or one overlay that is in none. */
export interface Scope {
  /** The environment's name, whether or not its settings are known; null outside any. */
  name?: string | null;
  subjects: readonly Subject[];
  /** Present when the environment's settings are known. */
  environment?: TraefikSettings & { name: string; values: EnvironmentValues };
  /** Every Middleware of the repository, whichever scope it is in. */
  middlewares: readonly Subject[];
  /** The cluster is taken to have no others, so a route that names another is dropped. */
  hasEveryMiddleware?: boolean;
}

export interface Diagnostic {
  subject: Subject;
  /** The field at fault, within the resource. */
  path: FieldPath;
  /** Narrows it to a host's suffix, or to one item of a comma-separated annotation. */
  part?: 'suffix' | number;
  message: string;
  /** A fix for this very case, where the rule knows better than its general remedy. */
  fix?: string;
  /** This case is only likely to be a fault, so it is a warning unless the rule is configured. */
  isUnproven?: true;
}

export interface RuleDescription {
  id: string;
  severity: Severity;
  summary: string;
  /** Markdown for the rule's page: what goes wrong in the cluster, and what is left alone. */
  explanation: string;
  remedy: string;
}

export interface Rule extends RuleDescription {
  /** Its verdict on one overlay can change with another overlay's output. */
  acrossOverlays?: true;
  /** Calls `notChecked` for each reference that points outside what was built. */
  check: (scope: Scope, notChecked: (subject: Subject) => void) => Diagnostic[];
}
