import { toYaml } from '@ws-shared/manifests';
import { tempDir } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { built } from './places.js';

const layer = fc.record({
  edit: fc.constantFrom('none', 'merge', 'replace', 'prepend', 'append', 'shift'),
  form: fc.constantFrom('inline', 'file', 'legacy', 'component'),
  rename: fc.subarray(['namePrefix', 'nameSuffix', 'namespace']),
});

const ingress = (name, hosts) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name },
  spec: { rules: hosts.map((host) => ({ host })) },
});

function patchOf(edit, name, host) {
  const append = { op: 'add', path: '/spec/rules/-', value: { host } };
  return {
    merge: ingress(name, [`a.${host}`, `b.${host}`]),
    replace: [{ op: 'replace', path: '/spec/rules/1/host', value: host }],
    prepend: [{ op: 'add', path: '/spec/rules/0', value: { host } }],
    append: [append],
    shift: [append, { op: 'remove', path: '/spec/rules/0' }],
  }[edit];
}

/** Every host is written once, so the line that holds it is the only right answer. */
function layerFiles({ edit, form, rename }, name, level) {
  const folder = `${name}/${level}`;
  const patch = edit === 'none' ? undefined : toYaml(patchOf(edit, name, `l${level}.${name}.test`));
  const target =
    edit === 'merge'
      ? undefined
      : { group: 'networking.k8s.io', version: 'v1', kind: 'Ingress', name };
  const patches = [{ patch, target }];
  const forms = {
    inline: { patches },
    file: { patches: [{ path: 'patch.yaml', target }] },
    legacy: target
      ? { patchesJson6902: [{ path: 'patch.yaml', target }] }
      : { patchesStrategicMerge: ['patch.yaml'] },
    component: { components: ['extra'] },
  };
  return {
    [`${folder}/kustomization.yaml`]: toYaml({
      resources: [`../${level - 1}`],
      ...Object.fromEntries(rename.map((key) => [key, `x${level}`])),
      ...(patch && forms[form]),
    }),
    [`${folder}/patch.yaml`]: patch ?? '',
    [`${folder}/extra/kustomization.yaml`]: toYaml({ kind: 'Component', patches }),
  };
}

// **Feature: ingress-management, Property 44: A finding points at the line that set its field**
test('through any stack of patches and renames, a host is found where it is written', async () => {
  const stacks = fc.sample(fc.array(layer, { minLength: 1, maxLength: 4 }), 100);
  const files = {
    'kustomization.yaml': toYaml({
      resources: stacks.map(({ length }, index) => `app${index}z/${length}`),
    }),
  };
  stacks.forEach((layers, index) => {
    const name = `app${index}z`;
    files[`${name}/0/kustomization.yaml`] = 'resources: [ingress.yaml]\n';
    files[`${name}/0/ingress.yaml`] = toYaml(ingress(name, [`a.${name}.test`, `b.${name}.test`]));
    layers.forEach((one, below) => Object.assign(files, layerFiles(one, name, below + 1)));
  });
  const { subjects, at } = await built(tempDir(files), '.');
  expect(subjects).toHaveLength(stacks.length);
  for (const { resource } of subjects) {
    for (const [index, { host }] of resource.spec.rules.entries()) {
      expect(await at(resource.metadata.name, ['spec', 'rules', index, 'host'])).toContain(
        ` ${host}`,
      );
    }
  }
});
