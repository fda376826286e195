// The objects that snapshots keep only in outline, for the few readers that need all of one.
import { cached } from '@ws-shared/collections';
import { entriesAt, resourceId, type Resource } from '@ws-shared/manifests';
import { rememberCopies, rememberHandedOn } from '@ws-shared/system/secrets';
import { digest } from '../cache/store.js';
import { readData } from '../deployers/data.js';
import type { Repository } from '../repository.js';
import type { Rendered } from '../sources/source.js';
import type { Unit } from '../unit.js';
import type { Builder } from './builder.js';
import { crdsIn, holdsData } from './entry.js';
import { findCrd, pickResources } from './resources.js';

function withoutValues(secret: Resource): Resource {
  const blanked = ['data', 'stringData']
    .filter((key) => key in secret)
    .map(
      (key) =>
        [key, Object.fromEntries(entriesAt(secret, key).map(([name]) => [name, 'ENC[]']))] as const,
    );
  return { ...secret, ...Object.fromEntries(blanked), sops: {} };
}

export class WholeObjects {
  private readonly crds = new Map<string, Promise<Resource | undefined>>();
  private readonly renders = new Map<string, Promise<Rendered>>();
  private readonly unreliable = new Set<string>();

  constructor(
    private readonly repo: Repository,
    private readonly builder: Builder,
  ) {}

  /** A ConfigMap or Secret with its data. An encrypted one has `ENC[]` for each value. */
  async withData(unit: Unit, { kind, metadata }: Resource): Promise<Resource | undefined> {
    const { builder, repo } = this;
    const built = await builder.build(unit);
    const key = built.key && digest(built.key + resourceId({ apiVersion: '', kind, metadata }));
    const known = key && (repo.store.read(key) as Resource | undefined);
    if (known) return known;
    if (built.data === undefined) {
      const rendered = await builder.render(unit);
      const wanted = { has: (name: string) => name === 'ConfigMap' || name === 'Secret' };
      if ('text' in rendered) built.data = pickResources(rendered.text, wanted, unit.path);
      else built.data = 'resources' in rendered ? rendered.resources.filter(holdsData) : [];
    }
    const named = built.data.filter(
      (one) => one.kind === kind && one.metadata?.name === metadata?.name,
    );
    const found = named.find((one) => one.metadata?.namespace === metadata?.namespace) ?? named[0];
    if (found === undefined || (kind === 'Secret' && !found.sops)) {
      repo.memory.observer.isRepeatable = false;
      // Of Argo CD's own Secrets, a generator hands on only names and addresses.
      const isHandedOn = found && !found.metadata?.labels?.['argocd.argoproj.io/secret-type'];
      const values = Object.values(isHandedOn ? readData(found) : {});
      await rememberHandedOn(values.filter((value) => value !== null));
      return found;
    }
    const harmless = kind === 'Secret' ? withoutValues(found) : found;
    const mayKeep =
      !rememberCopies(built.data, { kept: harmless }) &&
      repo.contents.isUntouched(builder.inputs(unit));
    if (key && mayKeep) repo.store.write(key, harmless);
    else repo.memory.observer.isRepeatable = false;
    return harmless;
  }

  /** A CRD of the unit with its schemas. */
  crd(unit: Unit, name: string): Promise<Resource | undefined> {
    return cached(this.crds, `${unit.id}\0${name}`, async () => {
      const built = await this.builder.build(unit);
      const find = async (): Promise<Resource | undefined> =>
        findCrd(built.crds ?? crdsIn(await this.renderAgain(unit)), name);
      const mayKeep = (): boolean => this.isReliable(unit);
      const key = ['crd', built.key, name];
      return built.key ? this.repo.store.remember(key, find, mayKeep) : find();
    });
  }

  /** False if the unit's CRDs may not be those of its cached build. Nothing from them is kept then. */
  isReliable({ id }: Unit): boolean {
    return !this.unreliable.has(id);
  }

  /** A cached build lacks the schemas. Building again may fail, or read files that were just edited. */
  private renderAgain(unit: Unit): Promise<Rendered> {
    const { builder, repo } = this;
    return cached(this.renders, unit.id, async () => {
      const rendered = await builder.render(unit);
      const hasFailed = 'problems' in rendered && rendered.problems.length > 0;
      if (hasFailed || !repo.contents.isUntouched(builder.inputs(unit))) {
        this.unreliable.add(unit.id);
        repo.memory.observer.isRepeatable = false;
      }
      return rendered;
    });
  }
}
