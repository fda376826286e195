import { expect, test } from 'vitest';
import { ALL_RULES, ruleSettingProblems, checkSnapshot } from '../src/index.js';
import { ingress, clusterOf } from './objects.js';

const duplicates = (annotations) => clusterOf([ingress('a', { annotations }), ingress('b')]);
const uncheckedRules = ({ notChecked }) => notChecked.map(({ rule }) => rule);
const brief = ({ findings }) =>
  findings.map(
    ({ rule, severity, where: { subject } }) =>
      `${severity} ${rule} ${subject.resource.metadata.name}`,
  );

test('every rule has its own name, a summary, an explanation and a remedy', () => {
  expect(new Set(ALL_RULES.map(({ id }) => id)).size).toBe(ALL_RULES.length);
  for (const { id, summary, explanation, remedy } of ALL_RULES) {
    expect(id).toMatch(/^[a-z]+(-[a-z]+)+$/);
    for (const sentence of [summary, remedy]) expect(sentence).toMatch(/^\S.{15,}\.$/);
    expect(explanation.length).toBeGreaterThan(summary.length);
  }
});

test('a rule can be lowered, or switched off with its count', () => {
  const settings = { 'duplicate-route': 'warning', 'backend-not-found': 'off' };
  expect(uncheckedRules(checkSnapshot(duplicates()))).toEqual([
    'backend-not-found',
    'backend-not-found',
  ]);
  const results = checkSnapshot(duplicates(), { settings });
  expect(brief(results)).toEqual(['warning duplicate-route a', 'warning duplicate-route b']);
  expect(results.notChecked).toEqual([]);
});

test("a configured severity holds for a rule's unproven cases too", () => {
  const annotations = { 'traefik.ingress.kubernetes.io/service.nativelb': 'true' };
  const settings = { 'unknown-traefik-annotation': 'error' };
  const results = checkSnapshot(clusterOf([ingress('a', { annotations })]), { settings });
  expect(brief(results)).toEqual(['error unknown-traefik-annotation a']);
});

test('an unknown rule name is a problem, with the nearest name', () => {
  expect(ruleSettingProblems({ 'build-failed': 'warning', 'duplicate-routes': 'off' })).toEqual([
    {
      path: ['validate', 'rules', 'duplicate-routes'],
      message: 'is not a rule',
      fix: 'Did you mean "duplicate-route"?',
    },
  ]);
});

test('an annotation suppresses the rules that it lists, for its object alone', () => {
  const results = checkSnapshot(
    duplicates({ 'ws-shared/ignore': 'backend-not-found, duplicate-route' }),
  );
  expect(brief(results)).toEqual(['error duplicate-route b']);
  expect(uncheckedRules(results)).toEqual(['backend-not-found']);
});

test('a misspelt suppression is pointed out', () => {
  const [first] = checkSnapshot(duplicates({ 'ws-shared/ignore': 'duplicate-routes' })).findings;
  expect(first.fix).toContain('write "duplicate-route", not "duplicate-routes"');
});

test('objects that are not reported on still count in a conflict', () => {
  const reportOn = ({ resource }) => resource.metadata.name === 'b';
  expect(brief(checkSnapshot(duplicates(), { reportOn }))).toEqual(['error duplicate-route b']);
});
