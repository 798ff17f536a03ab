import { codeOf, messageOf, oneLine } from '../../common/base/refusal.js';
import type { Mapping } from '../../common/formats/values.js';
import type { RenderRequest } from '../../common/schema/context-request.js';
import type { WorkingDirectory } from '../../service/mcp/relative-paths.js';
import { Git } from '../../source/git.js';
import { locate } from '../../source/location.js';
import type { BackendChoice, BackendOptions } from '../backend/choice.js';
import { workingDirectoryIn } from '../session-directory.js';
import type { Vendor } from '../vendors.js';
import { takeReviewOwed } from './edit-record.js';
import { detectSender, type HookEvent, isIdle, parseEvent } from './event.js';
import type { Failure } from './failures.js';
import { noteTurnEnd } from './fork.js';
import { readInput } from './input.js';
import type { Responder } from './responder.js';
import { findSessions, Session } from './session.js';

/** We give up, with a message, before an agent stops the hook. */
const DEADLINE_MS = 25_000;

const inTime = <Result>(work: Promise<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    const message = `No context after ${DEADLINE_MS / 1000} s. Run \`majordomus-api serve\` and pass --url, so that the index is kept.`;
    const giveUp = (): void => reject(Object.assign(new Error(message), { code: 'deadline' }));
    setTimeout(giveUp, DEADLINE_MS - performance.now()).unref();
    work.then(resolve, reject);
  });

const describeFailure = ({ message }: Failure): string => `majordomus-api: ${oneLine(message)}`;

export interface Outcome {
  /** For standard output. Empty when there is nothing to say. */
  output: string;
  /** For standard error, each time. */
  failure?: string;
  /** The work that can wait until the answer is out. */
  finish(): Promise<unknown>;
}

/** One run of a hook, from its standard input to its outcome. Neither way of answering throws. */
export class HookRun {
  private readonly git = new Git(true);
  private readonly responders: Responder[] = [];
  private readonly backends: BackendChoice[] = [];
  private event?: HookEvent;
  private session?: Session;

  constructor(
    private vendor: Vendor,
    private readonly options: BackendOptions,
  ) {}

  /** Records any event, and answers it in its vendor's form. */
  async answerEvent(): Promise<Outcome> {
    let reason: string | undefined;
    const failure = await this.attempt(async (input) => {
      this.vendor = detectSender(input, this.vendor);
      const event = parseEvent(input, this.vendor);
      this.event = event;
      const sessions = isIdle(event) ? [] : findSessions(this.git, event);
      if (event.moment === 'stop') reason = await this.reviewTurn(event, sessions);
      else
        for (const session of sessions) {
          this.session = session;
          await (event.moment === 'end' ? session.close() : this.respond(session));
        }
    });
    if (this.event?.moment === 'stop')
      return this.outcome(reason ? this.vendor.sendBack?.(reason) : undefined, failure);
    const texts = this.responders.flatMap((responder) => responder.texts);
    return this.conclude(failure ?? this.responders.find((one) => one.failure)?.failure, texts.join('\n') || undefined);
  }

  /** Answers a prompt in plain text, and records and remembers nothing. `choose` gives the fields that the user has set. */
  async answerPlainly(repo: string | undefined, choose: (place: WorkingDirectory) => RenderRequest): Promise<Outcome> {
    let text: string | undefined;
    const failure = await this.attempt(async (input) => {
      if (typeof input.prompt !== 'string')
        throw new Error("The hook's JSON has no `prompt`. Register the command for the UserPromptSubmit event.");
      const event = parseEvent({ session_id: '-', ...input, hook_event_name: 'UserPromptSubmit' }, this.vendor);
      if (input.session_id !== undefined) this.event = event;
      const { Adviser } = await import('./adviser.js');
      const { BackendChoice } = await import('../backend/choice.js');
      const location = locate(repo ?? event.directory);
      const backend = new BackendChoice(this.git, location.root, this.options);
      this.backends.push(backend);
      const chosen = { session: event.session, ...choose(workingDirectoryIn(location, event.sessionDirectory)) };
      text = await new Adviser(backend, new Session(this.git, location, event), undefined, chosen).atPrompt(0);
    });
    const outcome = await this.conclude(failure);
    return failure ? outcome : { ...outcome, output: text ?? '' };
  }

  private async respond(session: Session): Promise<void> {
    const responder = new (await import('./responder.js')).Responder(session, this.options);
    this.responders.push(responder);
    this.backends.push(responder.backend);
    await responder.respond(this.responders.flatMap(({ texts }) => texts));
  }

  /** Why the agent should go on, if it should. Only the worktrees that it edited in this turn are indexed. */
  private async reviewTurn(event: HookEvent, sessions: readonly Session[]): Promise<string | undefined> {
    const others = await Promise.all(sessions.map((session) => session.elsewhere()));
    const known = [...sessions, ...others.flat()].filter((one) => one.hasJournal);
    for (const one of known) noteTurnEnd(one.journal);
    const edited = known.filter((one) => takeReviewOwed(one.journal));
    if (edited.length === 0 || event.wasSentBack) return undefined;
    const { BackendChoice } = await import('../backend/choice.js');
    const { claimReason, findOwnErrors } = await import('./turn-review.js');
    const found = edited.map((session) => {
      const backend = new BackendChoice(this.git, session.location.root, { ...this.options, hasDeadline: true });
      this.backends.push(backend);
      return findOwnErrors(session, backend);
    });
    // Past the deadline nobody hears the reason, so its findings must not count as told.
    return claimReason(await inTime(Promise.all(found)));
  }

  private async attempt(work: (input: Mapping) => Promise<void>): Promise<Failure | undefined> {
    try {
      await inTime(readInput().then(work));
      return undefined;
    } catch (error) {
      return { code: codeOf(error) ?? 'unknown', message: messageOf(error) };
    } finally {
      this.git.close();
    }
  }

  /** An agent shows nobody the standard error of a hook that exits 0, so a new failure also goes into the answer. */
  private async conclude(cause: Failure | undefined, context?: string): Promise<Outcome> {
    const { event, session, vendor } = this;

    const isTold =
      cause && (!event || (await import('./failures.js')).isNews(cause, event, session, this.options.cacheDirectory));
    const message = isTold ? describeFailure(cause) : undefined;
    return this.outcome(context || message ? vendor.answer(event?.name ?? '', context, message) : undefined, cause);
  }

  private outcome(answer: object | undefined, cause: Failure | undefined): Outcome {
    return {
      output: answer ? `${JSON.stringify(answer)}\n` : '',
      failure: cause && describeFailure(cause),
      finish: () => inTime(Promise.all(this.backends.map((backend) => backend.close()))),
    };
  }
}
