import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@ws-shared/collections';
import { INGRESS_CHART } from '@ws-shared/layout';
import { field, textAt, type Resource } from '@ws-shared/manifests';
import type { FieldPath, SourceLine } from '@ws-shared/problems';
import { fitsPattern, holdsVariable } from '@ws-shared/routing/snapshot';
import { once, type Answers } from '../engine/reads.js';
import type { Inputs, Mention } from '../graph/index.js';
import type { HelmParameter, HelmSource, ObjectField, Unit, UnitObject } from '../unit.js';
import { ingressChartOrigins, mergeLayers, parameterPath, standIn } from './charts.js';
import { embeddedDocuments, lineReader, type SourceFiles } from './files.js';
import { idOf, type Origin } from './origin.js';
import { child, pinnedTo, withField, type Location, type Traced } from './traced.js';
import { Tracer } from './tracer.js';

/** Among resources of one kind and name. */
function closest(origins: Origin[], resource: Resource): Origin | undefined {
  const likeness = ({ value, formerIds }: Origin): number => {
    const { namespace } = idOf(resource);
    return (
      4 * Number(idOf(value).namespace === namespace) +
      // Some versions of kustomize leave a chart's namespaces as they are.
      2 * Number(formerIds.some((id) => id.namespace === namespace)) +
      Number(isDeepStrictEqual(field(value, 'spec'), resource.spec))
    );
  };
  return origins.length > 1 ? origins.toSorted((a, b) => likeness(b) - likeness(a))[0] : origins[0];
}

function parameterValue({ flag, value }: HelmParameter): unknown {
  if (flag !== 'set') return value;
  if (/^\{.*\}$/.test(value)) return value.slice(1, -1).split(',');
  return /^(?:true|false|null|\d+)$/.test(value)
    ? JSON.parse(value.replace(/^0+(?=.)/, ''))
    : value;
}

/** Finds where each field of a unit's output was written. It reads files only when asked. */
export class Locator {
  private readonly lineOf = lineReader();
  private readonly tracers: Answers<string, Tracer> = new Map();
  private readonly indexes: Answers<string, Map<string, Origin[]>> = new Map();

  constructor(
    readonly files: SourceFiles,
    private readonly unitWithId: (id: string) => Unit,
    private readonly inputs: (unit: Unit) => Inputs,
  ) {}

  /** Undefined if the resource cannot be followed back to a manifest or to our chart. */
  origin(unit: Unit, resource: Resource): Origin | undefined {
    const { kind } = resource;
    const index = once(this.indexes, `${kind}/${unit.id}`, () => {
      const tracer = once(this.tracers, kind, () => new Tracer(this.files, kind));
      const origins = this.origins(unit, tracer).filter(
        ({ value }) => textAt(value, 'kind') === kind,
      );
      return groupBy(origins, ({ value }) => idOf(value).name ?? '');
    });
    const { name = '' } = idOf(resource);
    const named =
      index.get(name) ??
      [...index].find(([written]) => holdsVariable(written) && fitsPattern(written, name))?.[1];
    return closest(named ?? [], resource);
  }

  /** An object whose fields know their places. They fall back on the unit's own. */
  trace({ unit: id, resource }: UnitObject): Traced {
    const unit = this.unitWithId(id);
    const origin = this.origin(unit, resource);
    return {
      value: resource,
      locate: origin?.locate ?? ((path) => this.guess(unit, resource, path)),
    };
  }

  /** A field of the unit's deployer, or of the object that it names. */
  field(unit: Unit, { object = unit.deployer, field: path }: ObjectField): Traced {
    return object ? child(this.trace(object), ...path) : this.top(unit);
  }

  /** The field of a kustomization or a chart that names an input. */
  mention({ file, field: path }: Mention): Traced {
    const [document] = this.files.documents(file);
    return document
      ? child(document, ...path)
      : { value: null, locate: () => ({ file, document: 0, path: [] }) };
  }

  /** What stands for the unit as a whole: its kustomization, its deployer's source or its file. */
  top(unit: Unit): Traced {
    const { source, deployer, path } = unit;
    const own = source.kind === 'kustomize' ? this.files.kustomization(source.path) : undefined;
    if (own) return own;
    if (deployer) return this.field(unit, { field: deployer.field });
    const file = source.kind === 'helm' ? posix.join(path, 'Chart.yaml') : path;
    return { value: undefined, locate: () => ({ file, document: 0, path: [], line: 1 }) };
  }

  /** All that a Helm unit gives its chart, the weakest first, a local chart's own values included. */
  valueLayers(unit: Unit, { chart, values, valuesFiles, parameters = [] }: HelmSource): Traced[] {
    const defaults =
      'path' in chart && !valuesFiles ? [{ file: posix.join(chart.path, 'values.yaml') }] : [];
    const layers = [...defaults, ...values].flatMap((layer) => {
      if ('file' in layer) return this.files.documents(layer.file);
      const holder = this.field(unit, layer.at);
      const [embedded = holder] = embeddedDocuments(holder);
      return { value: layer.values, locate: embedded.locate };
    });
    if (parameters.length === 0) return layers;
    // A parameter may set one item of a list that a layer gave.
    const set = parameters.reduce(
      (result, parameter) => {
        const value = pinnedTo(this.field(unit, parameter.at), parameterValue(parameter));
        return withField(result, parameterPath(parameter.name), value);
      },
      mergeLayers(this.top(unit), layers),
    );
    return [set];
  }

  values(unit: Unit, source: HelmSource): Traced {
    return mergeLayers(this.top(unit), this.valueLayers(unit, source));
  }

  async place(traced: Traced, path: FieldPath = []): Promise<SourceLine> {
    const location = traced.locate(path);
    const line = await this.lineOf(location, this.files.text(location.file) ?? '');
    return { file: location.file, line };
  }

  private origins(unit: Unit, tracer: Tracer): Origin[] {
    const { source } = unit;
    if (source.kind === 'helm') {
      const isOurs = this.inputs(unit).charts.includes(INGRESS_CHART);
      return isOurs ? ingressChartOrigins(this.values(unit, source), source.namespace) : [];
    }
    if (source.kind === 'generated') {
      return source.objects.map(({ resource, field: path }) => ({
        value: resource,
        locate: this.field(unit, { field: path }).locate,
        formerIds: [],
      }));
    }
    if (source.kind !== 'kustomize') {
      const files = source.kind === 'manifest' ? [source] : this.inputs(unit).files;
      return files.flatMap(({ path }) => tracer.originsOf(path));
    }
    if (source.edits === undefined) return tracer.originsOf(source.path);
    // Tracing the deployer reads the files of all its neighbours, and few fields lead there.
    const at = { field: source.editsAt ?? unit.deployer?.field ?? [] };
    const locate: Traced['locate'] = (path) => this.field(unit, at).locate(path);
    return tracer.originsAfter(source.path, { value: source.edits, locate });
  }

  private guess(unit: Unit, resource: Resource, path: FieldPath): Location {
    const { source } = unit;
    if (source.kind === 'helm') {
      const { chart } = source;
      const local = 'path' in chart ? { folder: chart.path, files: this.files } : undefined;
      return standIn(resource, this.values(unit, source), local).locate(path);
    }
    const guesses = this.origins(unit, new Tracer(this.files, resource.kind, resource))
      .filter(
        ({ value, standIn }) => standIn ?? isDeepStrictEqual(field(value, 'spec'), resource.spec),
      )
      .map((guess) => ({ whole: guess.locate([]), exact: guess.locate(path) }));
    const best = guesses.find(({ whole, exact }) => !isDeepStrictEqual(whole, exact));
    return (best ?? guesses[0])?.exact ?? this.top(unit).locate([]);
  }
}
