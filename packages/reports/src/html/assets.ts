// The bundler replaces each of these reads with the file's text.
import { readFileSync } from 'node:fs';

export const SCRIPT = readFileSync(new URL('browser/report.js', import.meta.url), 'utf8');

export const STYLE = [
  readFileSync(new URL('browser/frame.css', import.meta.url), 'utf8'),
  readFileSync(new URL('browser/content.css', import.meta.url), 'utf8'),
  readFileSync(new URL('browser/map.css', import.meta.url), 'utf8'),
].join('\n');
