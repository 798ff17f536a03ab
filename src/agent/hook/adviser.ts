import { present } from '../../common/base/collections.js';
import { readPrompt } from '../../common/formats/request-kind.js';
import type { RenderedContext } from '../../common/schema/context.js';
import type { RenderRequest } from '../../common/schema/context-request.js';
import { withPathsFromRoot } from '../../service/mcp/relative-paths.js';
import { withFullTicketIds } from '../../service/mcp/ticket-ids.js';
import type { Backend } from '../backend/backend.js';
import { workingDirectoryIn } from '../session-directory.js';
import { editedSoFar } from './edit-record.js';
import type { Journal } from './journal.js';
import type { Session } from './session.js';

/** In tokens. What a hook gives stays in the transcript, and is read again at every turn. */
const BUDGETS = { start: 1000, task: 2300, change: 500, edit: 800 };
const MAX_RECEIPTS = 10_000;
/** Left free for the lines that the hook adds to a render. */
const MARGIN = { start: 2000, edit: 2000 };

const retitled = (text: string, title: string): string => text.replace(/^.*/, () => `# ${title}`);

/** Renders what one transcript lacks, and remembers that it was given. */
export class Adviser {
  constructor(
    private readonly source: Backend,
    private readonly session: Session,
    /** Absent when the worktree cannot be written, so nothing is remembered. */
    private readonly transcript: Journal | undefined,
    /** Fields that outrank ours in every request. */
    private readonly chosen: RenderRequest = {},
  ) {}

  async atStart(): Promise<string | undefined> {
    const only: RenderRequest['only'] = ['notes', 'change', 'collisions', 'rules'];
    const answer = await this.render({ changes: true, only, places: true, budget_tokens: BUDGETS.start }, MARGIN.start);
    return this.give(answer, 'Where this worktree stands');
  }

  async atSubagentStart(): Promise<string | undefined> {
    const answer = await this.render(
      { changes: true, only: ['collisions', 'rules'], budget_tokens: BUDGETS.start },
      MARGIN.start,
    );
    return this.give(answer, 'What holds in this worktree');
  }

  /** `taken` is the size of what the same answer already holds. */
  async atPrompt(taken: number): Promise<string | undefined> {
    const { location, event } = this.session;
    const { text, rest, isAboutChange } = readPrompt(event.prompt);
    const briefOn = (words: string): RenderRequest => ({
      intent: withPathsFromRoot(workingDirectoryIn(location, event.sessionDirectory), words),
      brief: true,
      budget_tokens: BUDGETS.task,
    });
    const task = rest ? await this.render(briefOn(rest), taken) : undefined;
    if (!isAboutChange) return task?.is_task ? this.give(task) : undefined;
    const request: RenderRequest = task?.is_task
      ? briefOn(text)
      : {
          only: ['change', 'rules', 'decisions', 'collisions', 'map'],
          budget_tokens: BUDGETS.change,
          ...this.diffOrPlaces,
        };
    return this.give(await this.render({ ...request, changes: true }, taken));
  }

  async atEdit(paths: string[], taken: number): Promise<string | undefined> {
    const answer = await this.render(
      { paths, only: ['rules', 'decisions'], budget_tokens: BUDGETS.edit },
      MARGIN.edit + taken,
    );
    return answer.uris.length > 0 ? this.give(answer, 'What governs the files that you edited') : undefined;
  }

  /** An agent that made the change has seen its diff. */
  private get diffOrPlaces(): RenderRequest {
    return this.transcript && editedSoFar(this.session.journal).size > 0 ? { places: true } : {};
  }

  private give({ text, given = [] }: RenderedContext, title?: string): string | undefined {
    const fresh = this.transcript?.claim(given) ?? given;
    return fresh.length === 0 ? undefined : title ? retitled(text, title) : text;
  }

  private async render(request: RenderRequest, margin: number): Promise<RenderedContext> {
    const { session, chosen } = this;
    const { limit, placesOnly } = session.event.vendor;
    const { agent, deny = [] } = await session.audience(chosen.agent);
    const audience = { agent, deny: present([...(chosen.deny ?? []), ...deny]) };
    const common: RenderRequest = {
      places: placesOnly,
      session: session.self(),
      have: this.transcript?.keys().slice(-MAX_RECEIPTS),
    };
    const { directory } = workingDirectoryIn(session.location, session.event.sessionDirectory);
    const task = await withFullTicketIds({ ...request, ...chosen }, directory, (page) =>
      this.source.ask('objects.list', { ...page, ...audience, worktree: chosen.worktree }),
    );
    const room = Math.min(limit.size - margin, chosen.max_chars ?? limit.size);
    for (let chars = room; ; ) {
      const input = { ...common, ...task, ...audience, max_chars: chars };
      const answer = await this.source.ask<RenderedContext>('devcontext.render', input);
      const size = limit.unit === 'bytes' ? Buffer.byteLength(answer.text) : answer.text.length;
      if (size <= room) return answer;
      chars = Math.floor((0.95 * answer.text.length * room) / size);
    }
  }
}
