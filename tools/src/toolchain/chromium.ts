import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { run } from '@ws-shared/system';

const SETTING = 'WS_SHARED_CHROMIUM';
const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_PROGRAMS = ['Chromium', 'Google Chrome'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const HOW_TO_INSTALL =
  'Install Chromium or Google Chrome (Debian: apt-get install chromium; Fedora: dnf install ' +
  `chromium; macOS: brew install --cask google-chrome), or set ${SETTING} to its program file.`;

function starts(program: string): boolean {
  return existsSync(program) && spawnSync(program, ['--version'], { timeout: 60_000 }).status === 0;
}

function installedBrowser(binFolder: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(folder));
  const onPath = folders
    .filter((folder) => folder !== binFolder)
    .flatMap((folder) => PROGRAM_NAMES.map((name) => join(folder, name)));
  return [...onPath, ...MAC_PROGRAMS].find(starts);
}

function writeWrapper(wrapper: string, program: string, env: Record<string, string> = {}): void {
  const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  // Writing through a link left there would overwrite the browser itself.
  rmSync(wrapper, { force: true });
  writeFileSync(wrapper, `#!/bin/sh\n${exports.join('')}exec ${quote(program)} "$@"\n`, {
    mode: 0o755,
  });
}

function isDebian(): boolean {
  const release = '/etc/os-release';
  return existsSync(release) && /^ID="?debian"?$/m.test(readFileSync(release, 'utf8'));
}

async function mustRun(program: string, args: string[]): Promise<void> {
  const { exitCode, stderr } = await run(program, args, { timeoutMs: 600_000 });
  if (exitCode === 0) return;
  throw new Error(`${program} could not fetch Chromium:\n${stderr.trim()}\n${HOW_TO_INSTALL}`);
}

/** Downloads Chromium and what the system lacks of its needs. apt writes only under `folder`. */
async function downloadPackages(folder: string): Promise<string[]> {
  const [lists, archives] = [join(folder, 'lists'), join(folder, 'archives')];
  for (const path of [lists, archives]) mkdirSync(join(path, 'partial'), { recursive: true });
  const settings = join(folder, 'apt.conf');
  // The system's hooks would clean and refresh the system's own caches.
  const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'];
  writeFileSync(settings, hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(''));
  const options = [
    `Dir::State::Lists=${lists}`,
    `Dir::Cache=${folder}`,
    `Dir::Cache::Archives=${archives}`,
    `Dir::Log=${folder}`,
    'Debug::NoLocking=true',
  ].flatMap((option) => ['-o', option]);
  const apt = ['--quiet', '--yes', '-c', settings, ...options];
  // One unreachable source fails the update, though the others may well have Chromium.
  await run('apt-get', [...apt, 'update'], { timeoutMs: 300_000 });
  const flags = ['--download-only', '--no-install-recommends', '--reinstall'];
  await mustRun('apt-get', [...apt, 'install', ...flags, 'chromium', 'fonts-dejavu-core']);
  return readdirSync(archives)
    .filter((name) => name.endsWith('.deb'))
    .map((name) => join(archives, name));
}

async function unpackFromDebian(wrapper: string, folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  const downloads = join(folder, 'downloads');
  for (const file of await downloadPackages(downloads)) await mustRun('dpkg', ['-x', file, folder]);
  rmSync(downloads, { recursive: true });

  const fonts = join(folder, 'fonts.conf');
  writeFileSync(
    fonts,
    '<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include>' +
      '<dir prefix="relative">usr/share/fonts</dir>' +
      '<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>\n',
  );
  const libraries = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(usr\/)?lib\/[^/]+-linux-[^/]+(\/pulseaudio)?$/.test(path))
    .map((path) => join(folder, path));
  writeWrapper(wrapper, join(folder, 'usr/lib/chromium/chromium'), {
    LD_LIBRARY_PATH: [join(folder, 'usr/lib/chromium'), ...libraries].join(':'),
    FONTCONFIG_FILE: fonts,
  });
}

/** Makes `<binFolder>/chromium` start a browser, for the tests of the HTML report. */
export async function provideChromium(binFolder: string, toolchainFolder: string): Promise<void> {
  const wrapper = resolve(binFolder, 'chromium');
  const chosen = process.env[SETTING] ? resolve(process.env[SETTING]) : undefined;
  if (chosen === wrapper || (chosen === undefined && starts(wrapper))) return;
  if (chosen !== undefined && !starts(chosen)) {
    throw new Error(`${SETTING} is ${chosen}, which does not start. ${HOW_TO_INSTALL}`);
  }

  mkdirSync(binFolder, { recursive: true });
  const program = chosen ?? installedBrowser(resolve(binFolder));
  if (program !== undefined) return writeWrapper(wrapper, program);
  if (!isDebian()) throw new Error(`The tests need a browser. ${HOW_TO_INSTALL}`);
  await unpackFromDebian(wrapper, resolve(toolchainFolder, 'chromium'));
  if (!starts(wrapper)) throw new Error(`The unpacked Chromium does not start. ${HOW_TO_INSTALL}`);
}
