// The memory that the most units allowed take, all from one ApplicationSet.
import { toYaml, toYamlStream } from '@ws-shared/manifests';
import type { Benchmark } from './measure.js';
import { application } from './repository/deployers.js';
import { manifest, service, times, workload } from './repository/resources.js';
import { seconds, Subject } from './repository/subject.js';

/** With the file that holds the ApplicationSet, 99 × 101 Applications are this many units. */
const UNITS = 10_000;

const list = (key: string, count: number): unknown => ({
  list: { elements: times(count, (index) => ({ [key]: `${key}${index}` })) },
});

export const benchmark: Benchmark = () => {
  const name = '{{.team}}-{{.stage}}';
  const { spec } = application(name, name, { path: 'app' });
  const set = manifest('argoproj.io/v1alpha1', 'ApplicationSet', 'all', {
    spec: {
      goTemplate: true,
      generators: [{ matrix: { generators: [list('team', 99), list('stage', 101)] } }],
      template: { metadata: { name }, spec },
    },
  });
  const files = {
    'argocd/set.yaml': toYaml(set),
    'app/all.yaml': toYamlStream([workload('app'), service('app')]),
  };
  const subject = new Subject(files, 0);
  const [cold, warm] = [subject.cold(), subject.unchanged()];
  const { length } = subject.report.overlays;
  if (length !== UNITS) throw new Error(`the matrix gave ${length} units`);
  return [
    {
      name: `validate, peak memory at ${UNITS} units`,
      detail: `cold ${seconds(cold.milliseconds)}, unchanged ${seconds(warm.milliseconds)}`,
      value: Math.max(cold.megabytes, warm.megabytes),
      unit: ' MB',
      target: { atMost: 1000 },
    },
  ];
};
