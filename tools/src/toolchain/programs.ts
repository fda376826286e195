export interface Program {
  /** What the tests call it. */
  name: string;
  /** Its file's name, where that differs. */
  file?: string;
  versionArgs: string[];
  /** Versions that may stand in for the pinned one. */
  suitable: string;
  /** The pinned build on conda-forge. */
  conda: string;
}

export const PROGRAMS: readonly Program[] = [
  {
    name: 'helm',
    versionArgs: ['version', '--short'],
    suitable: '^4.2',
    conda: 'kubernetes-helm=4.2.0',
  },
  {
    name: 'helm3',
    file: 'helm',
    versionArgs: ['version', '--short'],
    suitable: '^3.19',
    conda: 'kubernetes-helm=3.19.0',
  },
  { name: 'kustomize', versionArgs: ['version'], suitable: '~5.8.1', conda: 'kustomize=5.8.1' },
  { name: 'task', versionArgs: ['--version'], suitable: '^3.44', conda: 'go-task=3.51.1' },
  { name: 'etcd', versionArgs: ['--version'], suitable: '~3.4.16 || ~3.5', conda: 'etcd=3.4.16' },
  {
    name: 'kube-apiserver',
    versionArgs: ['--version'],
    suitable: '~1.34',
    conda: 'kubernetes-server=1.34.3',
  },
  {
    name: 'kube-controller-manager',
    versionArgs: ['--version'],
    suitable: '~1.34',
    conda: 'kubernetes-server=1.34.3',
  },
  {
    name: 'kubectl',
    versionArgs: ['version', '--client'],
    suitable: '~1.34',
    conda: 'kubernetes-client=1.34.3',
  },
  { name: 'traefik', versionArgs: ['version'], suitable: '~3.7.1', conda: 'traefik=3.7.1' },
  {
    name: 'traefik36',
    file: 'traefik',
    versionArgs: ['version'],
    suitable: '~3.6.12',
    conda: 'traefik=3.6.12',
  },
  {
    name: 'traefik2',
    file: 'traefik',
    versionArgs: ['version'],
    suitable: '~2.11.2',
    conda: 'traefik=2.11.2',
  },
  {
    name: 'argocd',
    versionArgs: ['version', '--client'],
    suitable: '~3.4.3',
    conda: 'argocd-cli=3.4.3',
  },
  {
    name: 'redis-server',
    versionArgs: ['--version'],
    suitable: '>=7',
    conda: 'redis-server=8.8.0',
  },
  { name: 'flux', versionArgs: ['--version'], suitable: '~2.8', conda: 'flux=2.8.8' },
  { name: 'actionlint', versionArgs: ['--version'], suitable: '^1.7', conda: 'actionlint=1.7.12' },
];
