import { median, type Benchmark, type Result } from './measure.js';
import { REAL_OVERLAYS, repositoryFiles } from './repository/layout.js';
import { times } from './repository/resources.js';
import { seconds, Subject } from './repository/subject.js';

const LARGE_OVERLAYS = 2000;
/** Cold runs are timed once, so linear growth is allowed a tenth for noise. */
const LINEAR = { atMost: 1.1 };

function measure(overlays: number): { cold: number; unchanged: number; megabytes: number } {
  const subject = new Subject(repositoryFiles(overlays));
  const cold = subject.cold();
  const warm = times(3, () => subject.unchanged());
  return {
    cold: cold.milliseconds,
    unchanged: median(warm.map(({ milliseconds }) => milliseconds)),
    megabytes: Math.max(...[cold, ...warm].map(({ megabytes }) => megabytes)),
  };
}

export const benchmark: Benchmark = () => {
  const [real, large] = [measure(REAL_OVERLAYS), measure(LARGE_OVERLAYS)];
  const growth = (name: 'cold' | 'unchanged'): Result => ({
    name: `validate ${name}, time for each overlay at ${LARGE_OVERLAYS} against ${REAL_OVERLAYS}`,
    detail: `${seconds(large[name])} against ${seconds(real[name])} in all`,
    value: large[name] / LARGE_OVERLAYS / (real[name] / REAL_OVERLAYS),
    unit: '×',
    target: LINEAR,
  });
  return [
    growth('cold'),
    growth('unchanged'),
    {
      name: `validate, peak memory at ${LARGE_OVERLAYS} overlays`,
      detail: 'our own process, cold and unchanged',
      value: large.megabytes,
      unit: ' MB',
      target: { atMost: 512 },
    },
  ];
};
