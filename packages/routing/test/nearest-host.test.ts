import { nearestHost } from '@ws-shared/routing/matching';
import { expect, it } from 'vitest';

it.for([
  ['grafna.lab.local.example.com', 'grafana.lab.local.example.com'],
  ['grafana.lab.local.example.con', 'grafana.lab.local.example.com'],
  ['api.lab.local.example.com', undefined],
  ['grafana.lab.local.example.com', undefined],
])('takes %s for a misspelling of %s', ([given, guess]) => {
  const routes = ['grafana', 'back'].map((name) => ({ host: `${name}.lab.local.example.com` }));
  expect(nearestHost(given, routes)).toBe(guess);
});
