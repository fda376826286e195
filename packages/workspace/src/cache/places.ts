import { memoized } from '@ws-shared/collections';
import { resourceId } from '@ws-shared/manifests';
import type { FieldPath, SourceLine } from '@ws-shared/problems';
import type { Outputs } from '../builds/outputs.js';
import type { Repository } from '../repository.js';
import type { Unit, UnitObject } from '../unit.js';
import { digest, entryName } from './store.js';

interface Known {
  name: string;
  places: Record<string, SourceLine>;
}

/** Where fields were written. Finding out parses a unit's sources, so each unit's answers are kept. */
export class Places {
  constructor(
    private readonly repo: Repository,
    private readonly outputs: Outputs,
  ) {}

  /** Undefined if a file that is not among the unit's inputs may decide a place. */
  private readonly known = memoized((unit: Unit): Known | undefined => {
    const { outputs, repo } = this;
    const isOpen = (one: Unit): boolean =>
      outputs.inputs(one).kustomizations.some(({ undetermined }) => undetermined);
    if (!outputs.mayRemember(unit) || [unit, ...outputs.deciders(unit)].some(isOpen)) return;
    const name = entryName('places', outputs.sourcesKey(unit));
    return { name, places: (repo.store.read(name) ?? {}) as Known['places'] };
  });

  async find(subject: UnitObject, path: FieldPath): Promise<SourceLine> {
    const { outputs, repo } = this;
    const { resource } = subject;
    const unit = outputs.unit(subject.unit);
    const known = this.known(unit);
    // Two objects of one id are told apart by their `spec`.
    const key = digest(JSON.stringify([resourceId(resource), resource.spec, path]));
    const earlier = known?.places[key];
    if (earlier) return earlier;
    const place = await outputs.locator.place(outputs.locator.trace(subject), path);
    if (known && repo.contents.isUntouched(outputs.inputs(unit))) {
      known.places[key] = place;
      repo.store.write(known.name, known.places);
    }
    return place;
  }
}
