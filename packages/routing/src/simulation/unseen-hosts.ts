import { resourceId } from '@ws-shared/manifests';
import type { SourceLine } from '@ws-shared/problems';
import { routesOf } from '../readers/index.js';
import type { Place } from '../route.js';
import { fitsPattern, holdsVariable } from '../snapshot/names.js';
import type { Snapshot } from '../snapshot/snapshot.js';

/** Something that may route a host, although we have no route from it. */
export interface UnseenHost {
  /** A clause that stands alone. */
  reason: string;
  /** The source that would tell whether it does. */
  where: SourceLine | Place;
}

export function unseenHosts(snapshot: Snapshot, host: string): UnseenHost[] {
  // A name that is all variable would fit every host.
  const fits = (pattern: string): boolean =>
    /[a-z0-9]/.test(pattern.replace(/\$\{[^}]*\}/g, '')) && fitsPattern(pattern, host);
  const units = snapshot.unseen.flatMap(
    ({ declared = [], names, cause, reason, file, line }): UnseenHost | [] => {
      const written =
        declared.find((one) => one.host === host) ?? declared.find((one) => fits(one.host));
      if (written) {
        return {
          reason: `${written.host} is in the values of a chart, and ${reason}`,
          where: { file: written.file, line: written.line },
        };
      }
      // A chart's values also spell the hosts that it only calls.
      const isSpelt = cause !== 'chart' && names?.includes(host);
      return isSpelt
        ? { reason: `its files spell ${host}, but ${reason}`, where: { file, line } }
        : [];
    },
  );
  const templated = routesOf(snapshot).find(
    (route) => route.deployed.hasVariables && holdsVariable(route.host) && fits(route.host),
  );
  if (templated === undefined) return units;
  const { deployed, hostField: field, resource } = templated;
  const reason = `Flux may fill in ${templated.host} of ${resourceId(resource)} to that host`;
  return [...units, { reason, where: { subject: deployed, path: field } }];
}
