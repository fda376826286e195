import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createRepo, git, writeFiles } from '@ws-shared/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validate } from '../../src/index.js';
import { application, filesOf, platform, REPO } from './cluster.js';
import { BREAKAGES, HARMLESS_EDITS, SHARED_BREAKAGES } from './edits.js';

const ROUNDS = 3;
const EDITS = [...BREAKAGES, ...HARMLESS_EDITS];

/** The edits that break a second thing, which has findings of its own. */
const CONSEQUENCES = {
  'change the host alone': ['route-removed'],
  'drop the paths': ['route-removed'],
  'move the workload': Array(3).fill('pod-reference-not-found'),
  'serve TLS on web': ['url-not-served'],
};

const anyShape = (on) =>
  fc.record({
    routeKind: on ? fc.constant(on) : fc.constantFrom('Ingress', 'HTTPRoute', 'IngressRoute'),
    workloadKind: fc.constantFrom('Deployment', 'StatefulSet', 'DaemonSet'),
    port: fc.integer({ min: 1024, max: 9999 }),
    isSecretExternal: fc.boolean(),
  });

/** One application of a random shape for each edit, in a random order. */
const anyCluster = fc
  .shuffledSubarray(EDITS, { minLength: EDITS.length })
  .chain((edits) =>
    fc.tuple(
      ...edits.map((edit) => fc.record({ edit: fc.constant(edit), shape: anyShape(edit.on) })),
    ),
  )
  .map((plans) =>
    plans.map(({ edit, shape }, index) => ({ edit, ...application(`app${index}`, shape) })),
  );

function commit(applications) {
  const before = filesOf(applications);
  const root = createRepo(before);
  git(root, 'remote', 'add', 'origin', REPO);
  async function findingsAfterEdits() {
    rmSync(join(root, 'apps'), { recursive: true });
    const after = filesOf(applications);
    writeFiles(root, after);
    const { report } = await validate(root, { base: 'HEAD', offline: true });
    const isOnChangedLine = ({ file, line }) => {
      const [old, now] = [before, after].map((files) => files[file]?.split('\n') ?? []);
      return old.join() !== now.join() && now[line - 1] !== old[line - 1];
    };
    return report.findings.map((finding) => ({
      ...finding,
      isOnChangedLine: isOnChangedLine(finding),
    }));
  }
  return findingsAfterEdits;
}

const namesHost = ({ routes = [] }, host) => JSON.stringify(routes).includes(`/${host}`);

test.for(fc.sample(anyCluster, ROUNDS).map((applications, round) => ({ applications, round })))(
  'each breakage is one new finding, at its line or its route, and a harmless edit is none (round $round)',
  { timeout: 120_000 },
  async ({ applications }) => {
    const findingsAfterEdits = commit([platform(), ...applications]);
    expect(await findingsAfterEdits()).toEqual([]);

    for (const { edit, files } of applications) edit.edit(files);
    const findings = await findingsAfterEdits();
    const outcomes = applications.map(({ name, host, edit }) => {
      const own = findings.filter(({ file }) => file.startsWith(`apps/${name}/`));
      const describe = (finding) => {
        const isAtRoute = finding.file.endsWith('/route.yaml') || namesHost(finding, host);
        const isPlaced =
          finding.isOnChangedLine || isAtRoute || CONSEQUENCES[edit.name]?.includes(finding.rule);
        return finding.isNew && isPlaced ? finding.rule : finding;
      };
      return [edit.name, own.map(describe).sort()];
    });
    const expected = EDITS.map(({ name, rule }) => [
      name,
      [rule ?? [], CONSEQUENCES[name] ?? []].flat().sort(),
    ]);
    expect(Object.fromEntries(outcomes)).toEqual(Object.fromEntries(expected));
    expect(findings).toHaveLength(BREAKAGES.length + Object.values(CONSEQUENCES).flat().length);
  },
);

test.for(SHARED_BREAKAGES)(
  '$name: one error, with every route that it takes down',
  async ({ on, rule, edit }) => {
    const shared = platform();
    const applications = fc
      .sample(anyShape(on), 6)
      .map((shape, index) => application(`app${index}`, shape));
    const findingsAfterEdits = commit([shared, ...applications]);
    edit(shared.files);
    const findings = await findingsAfterEdits();
    expect(findings).toMatchObject([{ rule, severity: 'error', isNew: true }]);
    // A missing issuer only stops renewals.
    const down = rule === 'issuer-not-found' ? [] : applications.map(({ host }) => host);
    expect((findings[0].routes ?? []).map((url) => new URL(url).host)).toEqual(down);
  },
);
