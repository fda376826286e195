import { createRepo, writeFiles } from '@ws-shared/testkit';
import { expect, it } from 'vitest';
import { Engine } from '../src/engine/engine.js';
import { once } from '../src/engine/reads.js';

it('runs one batch for an edited item, and no query that used only its neighbours', async () => {
  const items = Array.from({ length: 60 }, (_, index) => `${index}-file`);
  const root = createRepo(Object.fromEntries(items.map((item) => [item, item])));
  const run = async (cache = true) => {
    const ran = [];
    const onQuery = (name, key) => ran.push(name === 'texts' ? key[1] : key);
    const engine = Engine.open(root, { cache, onQuery });
    const read = (item) => engine.observer.content(item).text;
    const answers = await engine.queryEach('texts', [], items, read);
    const texts = await Promise.all(
      items.map((item) => engine.query('user', item, () => once(answers, item, () => 'missing'))),
    );
    return { texts, ran };
  };
  expect((await run()).texts).toEqual(items);
  expect(await run()).toEqual({ texts: items, ran: [] });

  writeFiles(root, { '7-file': 'edited' });
  const { texts, ran } = await run();
  expect(texts).toEqual(items.with(7, 'edited'));
  expect(texts).toEqual((await run(false)).texts);
  expect(ran).toEqual([expect.arrayContaining(['7-file']), '7-file']);
  expect(ran[0].length).toBeGreaterThan(1);
  expect(ran[0].length).toBeLessThan(items.length / 2);
});
