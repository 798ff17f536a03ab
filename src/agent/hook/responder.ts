import { messageOf } from '../../common/base/refusal.js';
import { readStatus, type Status } from '../../source/status.js';
import { BackendChoice, type BackendOptions, StillIndexing } from '../backend/choice.js';
import type { Moment } from '../vendors.js';
import { Adviser } from './adviser.js';
import { describeCheckpoint, noteTestRun } from './checkpoint.js';
import { newCollisions } from './collisions.js';
import { recordEdits } from './edit-record.js';
import { editedFiles, listDeleted, noteDeleted } from './edits.js';
import type { Failure } from './failures.js';
import { inheritFromParent } from './fork.js';
import { findGuidanceScope, type GuidanceScope, guidanceKeys, guidanceSignature } from './guidance-scope.js';
import { digest, type Journal } from './journal.js';
import type { Session } from './session.js';

/** More is added to an answer only while it has this many characters of room. */
const LEAST_ROOM = 3000;

/** A formatter or a generator writes more files than anyone wants advice on. */
const MAX_FILES = 100;

const howToHandOver = (id: string): string =>
  `A note piped into \`majordomus-api episode handover ${id}\` reaches the next session on this branch.\n`;

/** Records one event of a session, and gathers what to give for it. A failure to record does not stop the giving. */
export class Responder {
  readonly texts: string[] = [];
  readonly backend: BackendChoice;
  private unrecorded?: Failure;
  /** Both are absent when the worktree cannot be written. */
  private journal?: Journal;
  private transcript?: Journal;

  private earlier: readonly string[] = [];
  private readonly moments: Partial<Record<Moment, () => Promise<void>>> = {
    start: () => this.beginTurn(() => this.start()),
    subagent: async () => this.say(await this.adviser.atSubagentStart()),
    prompt: () => this.beginTurn(() => this.prompt()),
    tool: () => this.edit(),
    failedTool: () => this.edit(),
    compaction: async () => this.journal?.note({ owesBriefing: true }),
  };

  constructor(
    private readonly session: Session,
    options: BackendOptions,
  ) {
    this.backend = new BackendChoice(session.git, session.location.root, { ...options, hasDeadline: true });
  }

  /** What went wrong on the way, if anything did. */
  get failure(): Failure | undefined {
    const message = this.backend.serviceFailure;
    return this.unrecorded ?? (message === undefined ? undefined : { code: 'service', message });
  }

  /** `earlier` is what the same answer already holds, from another worktree. */
  async respond(earlier: readonly string[]): Promise<void> {
    this.earlier = earlier;
    const { session } = this;
    const { moment, forgets } = session.event;
    const isFirstCopy = await this.recording(async () => {
      // Opening waits for git, which these two spend on their answer.
      if (moment !== 'start' && moment !== 'prompt') await session.open();
      [this.journal, this.transcript] = [session.journal, session.transcript];
      const { identity } = session.event;
      if (identity !== undefined && this.journal.claim([digest(identity)]).length === 0) return false;
      if (forgets) this.transcript.forget();
      inheritFromParent(session);
      return true;
    });
    if (isFirstCopy !== false && moment) await this.moments[moment]?.();
  }

  private get adviser(): Adviser {
    return new Adviser(this.backend, this.session, this.transcript);
  }

  private get taken(): number {
    return Buffer.byteLength([...this.earlier, ...this.texts].map((text) => `${text}\n`).join(''));
  }

  private get hasRoom(): boolean {
    return this.session.event.vendor.limit.size - this.taken >= LEAST_ROOM;
  }

  /** Notes how things stand, to tell the agent's edits from earlier ones, while `answer` runs. */
  private async beginTurn(answer: () => Promise<void>): Promise<void> {
    const { session, journal } = this;
    const noting = this.recording(async () => {
      if (!journal) return;
      journal.note({ turnStartedAt: Date.now() });
      // If git fails, the answer reports it.
      if (session.event.vendor.sendBack) noteDeleted(session, journal, await this.findDeleted().catch(() => []));
    });
    await answer().finally(() => noting);
  }

  /** An index of our own reads the status anyway. */
  private async findDeleted(): Promise<string[]> {
    if (this.backend.options.url !== undefined) return listDeleted(this.session);
    return (await this.readStatus()).entries.flatMap(({ path, isGone }) => (isGone ? path : []));
  }

  private async start(): Promise<void> {
    await this.recording(() => this.session.tidy());
    const opening = this.recording(() => this.session.open());
    try {
      await this.brief();
    } catch (error) {
      if (error instanceof StillIndexing) this.journal?.note({ owesBriefing: true });
      throw error;
    } finally {
      await opening;
      await this.giveEarlierWork();
    }
  }

  /** What needs no index: the checkpoint, and how to leave a handover. */
  private async giveEarlierWork(): Promise<void> {
    const { session, transcript } = this;
    const checkpoint = session.event.isContinued ? undefined : await this.recording(() => describeCheckpoint(session));
    for (const text of [checkpoint, howToHandOver(session.id)])
      if (text && transcript?.claim([digest(text)]).length) this.say(text);
  }

  private async brief(): Promise<void> {
    // Taken before the index is, so that an edit in between makes it stale and never wrong.
    const signature = this.backend.options.url === undefined ? await this.signature() : undefined;
    this.say(await this.adviser.atStart());
    if (signature) await this.noteGuidanceScope(signature);
  }

  private async prompt(): Promise<void> {
    const { session } = this;
    const logging = this.recording(async () => {
      await session.open();
      await session.writer.log(session.id, 'prompt.submitted');
    });
    try {
      if (session.event.vendor.dropsPromptOutput) return;
      await this.briefIfOwed();
      if (this.hasRoom) this.say(await this.adviser.atPrompt(this.taken));
    } finally {
      await logging;
    }
  }

  private async briefIfOwed(): Promise<void> {
    if (this.session.event.subagent || !this.journal?.noted('owesBriefing')) return;
    await this.brief();
    await this.giveEarlierWork();
    this.journal.note({ owesBriefing: false });
  }

  private async edit(): Promise<void> {
    const { session, backend, journal, transcript } = this;
    const edited = await editedFiles(session, journal, () => this.readStatus());
    const paths = edited.slice(0, MAX_FILES);
    await this.recording(async () => {
      if (journal && paths.length > 0) recordEdits(journal, edited);
      if (journal) await noteTestRun(journal, session.event);
      if (paths.length > 0) await session.writer.log(session.id, 'file.edited', { paths });
    });
    if (paths.length === 0 || !this.hasRoom) return;
    await Promise.all([
      this.guide(paths, this.taken),
      newCollisions(session, backend, transcript, paths).then((text) => this.say(text)),
    ]);
  }

  private async guide(paths: string[], taken: number): Promise<void> {
    if (await this.backend.isServed()) return this.say(await this.adviser.atEdit(paths, taken));
    const signature = await this.signature();
    const keysOfPaths = (): string[] =>
      guidanceKeys(paths, signature, this.journal?.noted<GuidanceScope>('guidanceScope'));
    const asked = new Set(this.transcript?.keys());
    if (keysOfPaths().every((key) => asked.has(key))) return;
    const text = await this.adviser.atEdit(paths, taken);
    this.say(text);
    await this.noteGuidanceScope(signature);
    // Many files share one budget, so some of what is over each may have found no room.
    if (paths.length === 1) this.transcript?.claim(keysOfPaths());
  }

  private async noteGuidanceScope(signature: string): Promise<void> {
    const tree = await this.backend.own?.repository.workspace.current(undefined, false);
    if (tree) this.journal?.note({ guidanceScope: findGuidanceScope(tree.snapshot, signature) });
  }

  private async signature(): Promise<string> {
    return guidanceSignature(this.session.location, await this.readStatus());
  }

  private readStatus(): Promise<Status> {
    return readStatus(this.session.git, this.session.location);
  }

  private say(text: string | undefined): void {
    if (text) this.texts.push(text);
  }

  private async recording<Result>(write: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await write();
    } catch (error) {
      this.unrecorded ??= { code: 'unrecorded', message: `The episode is not recorded: ${messageOf(error)}` };
      return undefined;
    }
  }
}
