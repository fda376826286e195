// kustomize starts Helm and git itself, with arguments and settings that a kustomization chooses.
import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { orNothing } from '../files/on-disk.js';

/**
 * These variables override `helmGlobals.configHome`, which would otherwise supply Helm's plugins
 * and credential helpers.
 */
const HELM_PLACES = [
  'HELM_PLUGINS',
  'HELM_REGISTRY_CONFIG',
  'HELM_REPOSITORY_CONFIG',
  'HELM_REPOSITORY_CACHE',
  'HELM_CONTENT_CACHE',
];

/** kustomize clones and unpacks strangers' files in its temporary folder, so Helm's settings lie beside that. */
export function privatePlaces(scratch: string): NodeJS.ProcessEnv {
  const TMPDIR = join(scratch, 'tmp');
  mkdirSync(TMPDIR);
  const places = HELM_PLACES.map(
    (name) => [name, process.env[name] || join(scratch, name)] as const,
  );
  return { ...Object.fromEntries(places), TMPDIR };
}

/**
 * Stands before Helm and git on the PATH, for kustomizations that we cannot read first, such as
 * those of a remote base. It is a shell script because kustomize starts it several times per build.
 */
const GUARD = String.raw`#!/bin/sh
refuse() { echo "ws-shared refuses $1" >&2; exit 1; }
name=$(basename "$0")
scratch=$(cd -P "$WS_SHARED_SCRATCH" && pwd -P) || exit 1
PATH=$WS_SHARED_PATH
places() {
  (cd -P "$1" && pwd -P) || echo unknown
  [ -z "$(find "$1/" -type l)" ] || find -L "$1/" -exec realpath {} + || echo unknown
}
case "$name $1" in
  'git fetch')
    shift
    for word; do
      case $word in
        --depth=1) ;;
        -*) refuse 'a ref that git would read as an option' ;;
        file:*) refuse 'a base from a folder of this machine' ;;
      esac
    done
    set -- fetch "$@" ;;
  'helm template')
    case $2 in --generate-name) ;; -*) refuse 'a releaseName that Helm would read as an option' ;; esac
    last= values=
    for word; do
      case "$last $word" in
        '--name-template '*'{{'*env* | '--name-template '*'{{'*getHostByName*)
          refuse 'a nameTemplate that reads the environment' ;;
        '-f '*) [ -n "$values" ] || values=$word ;;
      esac
      last=$word
    done
    case $values in "$TMPDIR"/*) ;; *) refuse 'a chart name that leads out of its folder' ;; esac
    if places "$3" | grep -qvF -e "$scratch/"; then refuse 'a chart that leads out of its repository'; fi ;;
  'helm pull')
    [ "$5" != --repo ] || case $7 in -*) refuse 'a chart name that Helm would read as an option' ;; esac
    folder=$4
    while [ ! -e "$folder" ]; do folder=$(dirname "$folder"); done
    case "$4/" in */../*) refuse 'a chart that would be unpacked outside a remote base' ;; esac
    case "$(cd -P "$folder" && pwd -P)/" in
      "$scratch"/tmp/*) ;;
      *) refuse 'a chart that would be unpacked outside a remote base' ;;
    esac ;;
esac
exec "$name" "$@"
`;

/** The variables that put the guard before these programs. Undefined if it may not be run from there. */
export function guarded(
  scratch: string,
  programs: readonly string[],
): NodeJS.ProcessEnv | undefined {
  const folder = join(scratch, 'guards');
  const { PATH = '' } = process.env;
  mkdirSync(folder);
  for (const name of programs) writeFileSync(join(folder, name), GUARD, { mode: 0o755 });
  return orNothing(() => {
    for (const name of programs) accessSync(join(folder, name), constants.X_OK);
    return { PATH: folder + delimiter + PATH, WS_SHARED_PATH: PATH, WS_SHARED_SCRATCH: scratch };
  });
}

/** What the guard refused, if that is why a build failed. */
export function refusedByGuard(stderr: string): string | undefined {
  return /ws-shared refuses ([\w ]+)/.exec(stderr)?.[1];
}
