import type { EnvironmentValues } from '@ws-shared/core';
import type { Resource } from '@ws-shared/manifests';
import type { FieldPath } from '@ws-shared/problems';

/** What a unit's sources say about the shared components. One that it does not use is missing. */
export interface ComponentUse {
  ingress?: { suffixes: string[] };
  branch?: {
    revisions: string[];
    /** The labelled Applications and ApplicationSets, as they were before the component ran. */
    written: Resource[];
  };
}

/** What the API server says against one of an object's fields. */
export interface SchemaFault {
  /** The API server refuses the object or drops the field, or we could not tell. */
  effect: 'refused' | 'dropped' | 'unchecked';
  path: FieldPath;
  message: string;
  fix?: string;
  /** A newer schema than the bundled one may allow it. */
  isUnproven?: true;
  /** A `${VARIABLE}` may be the cause. It `fits` if the rest of the value passes with a stand-in. */
  variable?: 'fits' | 'unknown';
  /** The object lacks something, which is no fault in one that only adds to an object in the cluster. */
  isLack?: true;
  /** Client-side apply lets it through. */
  onlyServerSide?: true;
}

/** A `${VARIABLE}` with no default that its Flux Kustomization gives no value. */
export interface UnsetVariable {
  /** Missing in a Secret. */
  name?: string;
  path: FieldPath;
  /** It is used as it is, and not only in a form such as `${NAME^^}`. */
  isBare: boolean;
}

/** An object of a cluster, with the unit that deploys it. */
export interface Deployed {
  /** The object, with its namespace filled in where the unit has a destination. */
  resource: Resource;
  unit: string;
  /** Only its kind's name suggests that it is cluster-wide, and so its namespace was taken away. */
  guessedScope?: { writtenNamespace?: string };
  /** Our chart derived its hosts from the environment's suffixes. */
  generated?: boolean;
  /** The suffixes that our chart was given, if the chart made the object. */
  domains?: EnvironmentValues['domains'];
  /** It comes from a chart's `crds/` folder, and so belongs to no release. */
  isChartCrd?: true;
  /** Its unit defines it differently before this, and Argo CD drops that definition. */
  isRepeated?: true;
  /** How its unit uses the shared components. Only an object with a component's label needs this. */
  components?: ComponentUse;
  /** Its unit takes the values file that is generated for the environment. */
  usesEnvironmentValues?: boolean;
  /** Flux fills in each `${VARIABLE}` that is left in it, with a value that we do not know. */
  hasVariables?: boolean;
  unsetVariables?: UnsetVariable[];
  /**
   * What its schema says against it. This is worked out from the whole object, of which `resource`
   * may be only a part.
   */
  schemaFaults?: SchemaFault[];
}
