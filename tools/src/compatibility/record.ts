// Records what a release promises: tsx tools/src/compatibility/record.ts <built checkout> [name]
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isolateProcess, projectRoot } from '@ws-shared/testkit';
import { HAND_WRITTEN, SCAFFOLDING, STEPS } from './consumer.js';
import { buildAll, consumerFiles, Product, type ReleaseRecord } from './observe.js';

const folder = resolve(process.argv[2] ?? '.');
const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
  version: string;
};
const product = new Product(folder);
process.once('exit', isolateProcess());

const draft = product.consumer(HAND_WRITTEN).root;
for (const line of SCAFFOLDING) {
  const { exitCode, stderr } = await product.run(draft, line);
  if (exitCode !== 0) throw new Error(`ws-shared ${line} failed: ${stderr}`);
}
const files = consumerFiles(draft);
const world = product.consumer(files);
const record: ReleaseRecord = {
  files,
  built: buildAll(world.root),
  names: await product.names(world.root),
  json: await product.json(world, STEPS),
};

// One entry a line, so that the file can be searched.
const sections = Object.entries(record).map(([name, entries]) => {
  const lines = Object.entries(entries as object).map(
    ([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  return `"${name}": {\n${lines.join(',\n')}\n}`;
});
writeFileSync(
  join(projectRoot, `tools/test/releases/${process.argv[3] ?? version}.json`),
  `{\n${sections.join(',\n')}\n}\n`,
);
