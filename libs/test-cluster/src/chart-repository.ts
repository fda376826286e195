import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { tempDir } from '@ws-shared/testkit';
import { startServer } from './traffic/echo.js';

export interface ChartRepository {
  url: string;
  /** The path of each request so far. */
  requests: string[];
  stop: () => void;
}

/**
 * Serves charts, given as folders or archives, on 127.0.0.1. It answers from this process, so run
 * its clients asynchronously.
 */
export async function startChartRepository(...charts: string[]): Promise<ChartRepository> {
  const folder = tempDir();
  for (const chart of charts) {
    if (chart.endsWith('.tgz')) copyFileSync(chart, join(folder, basename(chart)));
    else execFileSync('helm', ['package', '--destination', folder, chart]);
  }
  execFileSync('helm', ['repo', 'index', folder]);

  const requests: string[] = [];
  const { port, stop } = await startServer(({ url = '' }, response) => {
    requests.push(url);
    const file = join(folder, basename(url));
    if (/\.(?:yaml|tgz)$/.test(file) && existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  return { url: `http://127.0.0.1:${port}`, requests, stop };
}
