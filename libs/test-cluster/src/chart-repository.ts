import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { basename, join } from 'node:path';
import { tempDir } from '@ws-shared/testkit';
import { startServer } from './traffic/echo.js';

export interface ChartRepository {
  url: string;
  /** The path of each request so far. */
  requests: string[];
  /** The folder that it serves. */
  folder: string;
  /** Adds charts, and lists them in the index. */
  publish: (...charts: string[]) => void;
  /** A status to answer a request with, in place of its file. */
  refuse?: (request: IncomingMessage) => number | undefined;
  stop: () => void;
}

/**
 * Serves charts, given as folders or archives, on 127.0.0.1. It answers from this process, so run
 * its clients asynchronously.
 */
export async function startChartRepository(...charts: string[]): Promise<ChartRepository> {
  const folder = tempDir();
  const publish = (...added: string[]): void => {
    for (const chart of added) {
      if (chart.endsWith('.tgz')) copyFileSync(chart, join(folder, basename(chart)));
      else execFileSync('helm', ['package', '--destination', folder, chart]);
    }
    execFileSync('helm', ['repo', 'index', folder]);
  };
  publish(...charts);

  const requests: string[] = [];
  const { port, stop } = await startServer((request, response) => {
    const { url = '' } = request;
    requests.push(url);
    const file = join(folder, basename(url));
    const isServed = /\.(?:yaml|json|tgz)$/.test(file) && existsSync(file);
    const status = repository.refuse?.(request) ?? (isServed ? undefined : 404);
    if (status === undefined) response.end(readFileSync(file));
    else response.writeHead(status).end();
  });
  const url = `http://127.0.0.1:${port}`;
  const repository: ChartRepository = { url, requests, folder, publish, stop };
  return repository;
}
