import { ancestorsOf, prefixOf } from '../../../common/base/paths.js';
import { shellWord } from '../../../common/base/text.js';

/** Paths are from the root of the repository. */
export interface RepositoryFiles {
  text(path: string): string | undefined;
  has(path: string): boolean;
  /** The files and directories that are directly in it. */
  namesIn(directory: string): string[];
}

export interface ChosenTest {
  path: string;
  /** The titles or names of the cases to run. Without them, or where the runner cannot choose, the whole file runs. */
  cases?: string[];
}

/** A test, and a file at or above it that may say how to run it. */
export interface Project {
  files: RepositoryFiles;
  manifest: string;
  directory: string;
  /** The manifest's text. */
  text: string;
  /** The test's path from `directory`. */
  test: string;
  /** The test's text. */
  readSource(): string;
  cases: readonly string[];
}

/** How one test is run. Tests whose invocations differ only in `targets` share a command. */
export interface Invocation {
  head: string;
  targets?: readonly string[];
  /** Makes shell words of the targets. Without it, each is one word. */
  format?(targets: readonly string[]): string;
  tail?: string;
  /** The file in whose directory it runs, if that is not the manifest. */
  from?: string;
}

/** The nearest file with one of these names, beside the manifest or above it. */
export const findAbove = ({ files, manifest }: Project, ...names: string[]): string | undefined =>
  ancestorsOf(manifest)
    .flatMap((directory) => names.map((name) => prefixOf(directory) + name))
    .find((path) => files.has(path));

/** So that no program reads the path as an option or as a file of arguments. */
export const asOperand = (path: string): string => (/^\w/.test(path) ? path : `./${path}`);

export const withPath = (head: string, test: string): Invocation => ({ head, targets: [asOperand(test)] });

export const eachAfter =
  (flag: string) =>
  (values: readonly string[]): string =>
    values.map((value) => `${flag}${shellWord(value)}`).join(' ');

export const anyOf = (names: readonly string[]): string =>
  names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|');

export const spaced = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

/** The first group of each match. */
export const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, group = '']) => group);
