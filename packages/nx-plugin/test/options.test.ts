import { readFileSync } from 'node:fs';
import { tempDir, wsShared } from '@ws-shared/testkit';
import { expect, test } from 'vitest';

// Nx has these for every generator, or no use for them.
const NOT_IN_SCHEMAS = ['dry-run', 'json'];

const kebab = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

test.each([
  ['ingress', ['add', 'ingress']],
  ['overlay', ['add', 'overlay']],
  ['environment', ['add', 'environment']],
  ['init', ['init']],
  ['rename-ingress', ['rename', 'ingress']],
  ['remove-ingress', ['remove', 'ingress']],
  ['remove-environment', ['remove', 'environment']],
  ['share', ['share']],
])('the generator %s has the options of its command', async (generator, command) => {
  const schema = new URL(`../manifests/generators/${generator}.json`, import.meta.url);
  const { properties } = JSON.parse(readFileSync(schema, 'utf8'));
  const named = Object.keys(properties).filter((name) => !properties[name].$default);

  const { stdout } = await wsShared(tempDir(), [...command, '--help']);
  const flags = [...stdout.matchAll(/^ {2}(?:-[^h], )?--([\w-]+)/gm)].map(([, flag]) => flag);
  // Nx takes `--no-sso` for any boolean option `sso`.
  const negated = named
    .filter((name) => properties[name].type === 'boolean')
    .map((name) => `no-${kebab(name)}`);
  const own = flags.filter((flag) => !negated.includes(flag));

  expect([...named.map(kebab), ...NOT_IN_SCHEMAS].sort()).toEqual(own.sort());
});
