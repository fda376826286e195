import { FAIL_ON, type FailOn } from '@ws-shared/rules/outcomes';
import { InvalidArgumentError, Option } from 'commander';

function collect(text: string, earlier: FailOn[] = []): FailOn[] {
  const names = text.split(',').map((name) => FAIL_ON.find((one) => one === name.trim()));
  if (names.every((name) => name !== undefined)) return [...earlier, ...names];
  throw new InvalidArgumentError(`Choose from ${FAIL_ON.join(', ')}.`);
}

export function failOnOption(): Option {
  const description = `exit with 1 on any of these that is not accepted: ${FAIL_ON.join(', ')}`;
  return new Option('--fail-on <list>', description).argParser(collect);
}
