// How the cluster's cert-manager is run.
import { entriesAt, listAt, textAt } from '@ws-shared/manifests';
import type { Deployed } from '../snapshot/deployed.js';
import { CERT_MANAGER_IMAGE, isCertManagerFile } from '../snapshot/kept.js';
import { objectsOfKind } from '../snapshot/objects.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { since } from '../traefik/traefik.js';

/** The ways to switch Gateways on, as an argument and in the configuration file. */
const SWITCH =
  /--enable-gateway-api(?:=true)?$|enableGatewayAPI"?: *true|gatewayAPI"?:[^]*enabled"?: *true/m;
/** Before cert-manager 1.15 this feature gate was the switch. */
const OLD_SWITCH = /ExperimentalGatewayAPISupport"?(?:=|: *)true/;

function mayReadGateways(snapshot: Snapshot, container: unknown): boolean {
  const args = [...listAt(container, 'command'), ...listAt(container, 'args')].map(String);
  const files = objectsOfKind(snapshot, 'ConfigMap').flatMap(({ resource }) =>
    entriesAt(resource, 'data').flatMap(([, text]) =>
      isCertManagerFile(text) ? String(text) : [],
    ),
  );
  if (args.some((arg) => /^--config\b/.test(arg)) && files.length === 0) return true;
  const [, version] = /:v?(\d+\.\d+)/.exec(textAt(container, 'image') ?? '') ?? [];
  const settings = [...args, ...files].join('\n');
  const isOld = version === undefined || !since({ version }, '1.15');
  return SWITCH.test(settings) || (isOld && OLD_SWITCH.test(settings)) || settings.includes('${');
}

/** cert-manager's Deployment, if the cluster has one and it is not set to read Gateways. */
export function certManagerWithoutGateways(snapshot: Snapshot): Deployed | undefined {
  const controllers = objectsOfKind(snapshot, 'Deployment').flatMap((workload) =>
    listAt(workload.resource, 'spec', 'template', 'spec', 'containers')
      .filter((container) => textAt(container, 'image')?.includes(CERT_MANAGER_IMAGE))
      .map((container) => ({ workload, container })),
  );
  const isOff = controllers.every(({ container }) => !mayReadGateways(snapshot, container));
  return isOff ? controllers[0]?.workload : undefined;
}
