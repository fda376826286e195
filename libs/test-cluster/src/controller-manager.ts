import type { Cluster } from './cluster.js';
import { startDaemon, type Daemon } from './daemon.js';

/** Runs the named controllers of the real kube-controller-manager. It listens on no port. */
export function startControllers(cluster: Cluster, ...controllers: string[]): Daemon {
  return startDaemon('kube-controller-manager', [
    `--kubeconfig=${cluster.kubeconfig}`,
    `--controllers=${controllers.join(',')}`,
    '--secure-port=0',
    '--leader-elect=false',
    '--kube-api-qps=2000',
    '--kube-api-burst=2000',
  ]);
}
