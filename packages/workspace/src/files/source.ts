import type { Content } from './content.js';

export type EntryType = 'file' | 'folder' | 'link';
export type Listing = ReadonlyMap<string, EntryType>;

/**
 * A repository's files: those on disk, those of a commit, or those that planned edits would leave.
 * Every path starts at the root and leads through no link. A source gives each answer only once.
 */
export interface FileSource {
  /** The clone's folder on disk, with links resolved. */
  readonly root: string;
  /** Undefined for a folder that may not be read. */
  list(folder: string): Listing | undefined;
  read(file: string): Content;
  /** A link's target as it is written. */
  target(link: string): string;
  /** The files that a clone would have once everything is committed, sorted. A submodule is one. */
  cloned(): Promise<string[]>;
  /**
   * Whether a program that opens the path now finds what this source has given. Only a source that
   * is on disk has it; any other is written out for programs.
   */
  isUntouched?(path: string): boolean;
}
