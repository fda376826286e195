import { toYaml } from '@ws-shared/manifests';
import { tempDir } from '@ws-shared/testkit';
import fc from 'fast-check';
import type { FormatContext } from '../src/formats/context.js';
import type { ReportedFinding, OverlayResult, Report } from '@ws-shared/validate';
import { decide } from '@ws-shared/validate/answer';
import { ingress } from '../../validate/test/diff/fixtures.js';

export { ingress };

export function finding(fields: Partial<ReportedFinding> = {}): ReportedFinding {
  return {
    rule: 'duplicate-route',
    severity: 'error',
    message: 'shop.example.com/ is also routed by Ingress/shop/old',
    fix: 'Remove one of the two.',
    file: 'apps/shop/ingress.yaml',
    line: 3,
    overlay: 'apps/shop/overlays/lab',
    resource: 'Ingress/shop/web',
    ...fields,
  };
}

export function overlay(path: string, fields: Partial<OverlayResult> = {}): OverlayResult {
  const usual = {
    status: 'passed',
    cached: false,
    built: fields.status !== 'skipped',
    durationMs: 120,
  } as const;
  return { path, environment: 'lab', deployedBy: null, ...usual, ...fields };
}

export function report(fields: Partial<Report> = {}): Report {
  const results = {
    overlays: [],
    findings: [],
    notChecked: {},
    unchecked: [],
    unseen: [],
    setAside: [],
    accepted: [],
    durationMs: 1500,
    ...fields,
  };
  return { verdict: decide(results).verdict, ...results };
}

export function context(fields: Partial<FormatContext> = {}): FormatContext {
  return {
    root: fields.root ?? tempDir(),
    version: '1.2.3',
    rules: [],
    snapshots: [],
    ...fields,
  };
}

/** Five routes for each app: three on a public host, one internal and one confined. */
export function estate(apps: number) {
  const files: Record<string, string> = {};
  const places = [];
  const result = report({ notChecked: { 'backend-not-found': 2 } });
  const snapshots = ['lab', 'prod', 'staging'].slice(0, apps).map((name) => {
    const domains = {
      localDomainSuffix: `${name}.local.example.com`,
      publicDomainSuffix: `${name}.example.com`,
    };
    const values = { domains, confineInternal: { entrypoints: 'private' } };
    const environment = { name, values };
    return { cluster: name, isDeployed: false, environment, units: [], resources: [], unseen: [] };
  });
  for (let index = 0; index < apps; index++) {
    const { cluster: name, resources: deployed } = snapshots[index % snapshots.length];
    const app = `app${index}`;
    const path = `apps/${app}/overlays/${name}`;
    const paths = { '/': `${app}-web`, '/api': `${app}-api`, '/graphql': `${app}-api` };
    const resources = [
      ingress(app, `${app}.${name}.example.com`, paths, { entrypoints: 'websecure', tls: 'true' }),
      ingress(`${app}-debug`, `${app}.${name}.local.example.com`, { '/debug': `${app}-api` }),
      ingress(
        `${app}-admin`,
        `admin.${app}.${name}.local.example.com`,
        { '/': `${app}-admin` },
        {
          entrypoints: 'private',
          middlewares: 'shop-sso@kubernetescrd',
        },
      ),
    ];
    deployed.push(...resources.map((resource) => ({ resource, unit: path })));
    const file = `${path}/ingress.yaml`;
    const isFaulty = index % 6 === 0;
    result.overlays.push(
      overlay(path, { environment: name, status: isFaulty ? 'failed' : 'passed' }),
    );
    if (!isFaulty) continue;
    files[file] = toYaml(resources[0]);
    const message = `${app}.${name}.example.com/ is also routed by Ingress/shop/old`;
    places.push([{ subject: deployed.at(-3), path: ['spec', 'rules', 0, 'host'] }]);
    result.findings.push(
      finding({ message, file, line: 11, overlay: path, resource: `Ingress/shop/${app}` }),
    );
  }
  return { report: result, context: context({ root: tempDir(files), snapshots, places }) };
}

/** Text made of what the formats give a meaning to. */
export const awkwardText = fc
  .array(
    fc.oneof(
      fc.constantFrom(...'<>&"\'\\%:,|`*_[](){}#\t\n '),
      fc.constantFrom(
        '%0A',
        '\n::error::',
        ']]>',
        '</script>',
        '<img src=x>',
        '&amp;',
        '```',
        'é😀',
      ),
      fc.stringMatching(/^[a-z]{1,4}$/),
    ),
    { maxLength: 10 },
  )
  .map((parts) => `a${parts.join('')}z`);
