import { expect, test } from 'vitest';
import { didYouMean, formatProblem, Refusal, saidOf, UsageError } from '../src/index.js';

test('a problem says where, what and how to fix', () => {
  const problem = {
    file: 'a.yaml',
    line: 3,
    path: ['ingresses', 0, 'annotations', 'a.b/c'],
    message: 'is wrong',
    fix: 'Mend it.',
  };
  expect(formatProblem(problem)).toBe(
    'a.yaml:3: ingresses[0].annotations["a.b/c"]: is wrong\n  fix: Mend it.',
  );
  expect(formatProblem({ message: 'is wrong' })).toBe('is wrong');
});

test('a refusal exits with 1 and bad usage with 2', () => {
  expect(new Refusal([{ message: 'a' }, { message: 'b' }])).toMatchObject({
    exitCode: 1,
    message: 'a\nb',
  });
  expect(new UsageError({ message: 'a' }).exitCode).toBe(2);
});

test('a near miss gets the nearest choice, and anything else the list', () => {
  expect(didYouMean('Public', ['internal', 'public'])).toBe('Did you mean "public"?');
  expect(didYouMean('everyone', ['internal', 'public'])).toBe('Use one of: internal, public.');
});

test.each([
  [1, 'it has remote input', 'it has remote input'],
  [2, 'it has remote input', 'they have remote input'],
  [2, 'its chart demands an API', 'their chart demands an API'],
  [2, 'the chart was not rendered', 'the chart was not rendered'],
])('a reason agrees with %i things: %s', (count, reason, expected) => {
  expect(saidOf(count, reason)).toBe(expected);
});
