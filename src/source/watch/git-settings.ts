import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { Git } from '../git.js';
import { type Location, readSmallFile } from '../location.js';
import { stampAt } from '../stamps.js';

/** The files outside a work tree that decide what git says of it. Few lie where a watch is, so they are read each time. */
export class GitSettings {
  /** Changes when any of them does. */
  text = '';
  /** `core.excludesFile`, which may be a path in each tree. */
  excludesFile?: string;
  private named: string[] = [];

  constructor(private readonly git: Git) {}

  async read(location: Location): Promise<void> {
    const text = this.textAt(location);
    if (text === this.text) return;
    const fields = await this.git.records(location, ['config', '-z', '--list', '--show-origin']);
    const valuesOf = (key: RegExp): string[] =>
      fields.flatMap((field) => key.exec(field)?.[1]?.replace(/^~(?=\/)/, homedir()) ?? []);
    this.excludesFile = valuesOf(/^core\.excludesfile\n(.+)/).at(-1);
    const origins = valuesOf(/^file:(.+)/).map((path) => resolve(location.top, path));
    const others = valuesOf(/^(?:core\.excludesfile|include(?:if\..+)?\.path)\n(.+)/).filter(isAbsolute);
    const known = this.named;
    this.named = [...new Set([...origins, ...others])];
    if (`${known}` !== `${this.named}`) return this.read(location);
    this.text = text;
  }

  private textAt({ commonDirectory }: Location): string {
    const ofUser = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
    const files = new Set([
      ...['config', 'info/exclude', 'info/attributes'].map((name) => join(commonDirectory, name)),
      ...[join(homedir(), '.gitconfig'), join(ofUser, 'config'), join(ofUser, 'ignore')],
      ...this.named,
    ]);
    return JSON.stringify([[...files].map(readSmallFile), stampAt(join(commonDirectory, 'shallow'))]);
  }
}
