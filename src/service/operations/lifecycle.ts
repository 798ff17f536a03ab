import { coalesce } from '../../common/base/coalesce.js';
import { remember } from '../../common/base/collections.js';
import { quoted } from '../../common/base/refusal.js';
import { Continuity } from '../../common/schema/continuity.js';
import { EpisodeEvents, Episodes, EVENT_PAGE, EventsRequest } from '../../common/schema/episodes.js';
import { TreeRequest, WorktreeRequest } from '../../common/schema/fields.js';
import { Recovery } from '../../common/schema/recovery.js';
import { ClosedSessions, RuntimeView } from '../../common/schema/sessions.js';
import { TreeReader } from '../../source/files.js';
import { configurationText, readSections } from '../../source/layer/configuration.js';
import type { Location } from '../../source/location.js';
import { readStatus, type Status } from '../../source/status.js';
import { readEpisodes } from '../../work/lifecycle/episodes.js';
import { silenceLimitOf } from '../../work/lifecycle/freshness.js';
import { readOpenRecords } from '../../work/lifecycle/open-records.js';
import { readRecovery } from '../../work/lifecycle/recovery.js';
import { closedSessions, runtimeView } from '../../work/lifecycle/sessions.js';
import { StateFiles } from '../../work/lifecycle/state-files.js';
import type { Checkout } from '../../work/lifecycle/worktree-location.js';
import { Answer } from './answer.js';
import { type Call, operation, treeFor } from './operation.js';

/** The local state needs no index, so these answer while it is being built or is broken. */
const checkoutFor = async ({ worktree }: { worktree?: string }, { repository }: Call): Promise<Checkout> =>
  repository.lifecycle.checkout(await repository.workspace.locationOf(worktree));

/** Requests that arrive together share one `git status`. */
const statusReaders = new WeakMap<Location, () => Promise<Status>>();

const aboutTree = { input: WorktreeRequest, example: {} };

export const lifecycleOperations = [
  operation({
    ...aboutTree,
    id: 'lifecycle.episodes',
    path: '/lifecycle/episodes',
    tool: 'majordomus_lifecycle_episodes',
    summary: 'List the open episodes',
    description:
      'Each open record of this checkout, as it was written, with its standing and what the ledger says of it. `/fleet` has those of every worktree.',
    output: Episodes,
    handle: async (input, call) => new Answer(await readEpisodes(await checkoutFor(input, call))),
  }),
  operation({
    id: 'lifecycle.events',
    path: '/lifecycle/events',
    tool: 'majordomus_lifecycle_events',
    summary: "Page through one episode's ledger lines",
    description:
      'The lines stamped with an episode, oldest first, archives included. An episode with no lines has an empty page, and an unknown one a `note` too.',
    input: EventsRequest,
    output: EpisodeEvents,
    example: { session: 's-refunds' },
    async handle(input, call) {
      const skip = Number(input.after ?? 0);
      const { ledger, location } = await checkoutFor(input, call);
      const { events, total } = await ledger.events(input.session, skip, input.limit ?? EVENT_PAGE);
      const isKnown =
        total > 0 ||
        readOpenRecords(new StateFiles(location.root))?.some(({ session_id }) => session_id === input.session);
      return new Answer({
        events,
        next: skip + events.length < total ? String(skip + events.length) : undefined,
        note: isKnown
          ? undefined
          : `This worktree knows no episode ${quoted(input.session)}. Check the id; \`/fleet\` lists the open ones of every \`worktree\`.`,
      });
    },
  }),
  operation({
    ...aboutTree,
    id: 'lifecycle.recovery',
    path: '/lifecycle/recovery',
    tool: 'majordomus_lifecycle_recovery',
    summary: 'Find what interrupted sessions left behind',
    description:
      'Stranded records with the command that removes each, half-written files, whether the ledger balances, and the silent episodes of every worktree.',
    output: Recovery,
    async handle(input, call) {
      const checkout = await checkoutFor(input, call);
      const sections = readSections((path) => configurationText(new TreeReader(checkout.location.root), path));
      const layer = typeof sections === 'object' ? sections : undefined;
      // Only a layer has a policy. Without its index the usual limit serves, so that this still answers.
      const tree = layer && (await treeFor(input, call).catch(() => undefined));
      const options = {
        sessionsSection: layer?.sessions,
        now: Date.now(),
        silenceLimit: silenceLimitOf(tree?.snapshot),
      };
      const { workspace, lifecycle } = call.repository;
      const others = (await workspace.locations()).filter(({ root }) => root !== checkout.location.root);
      const elsewhere = others.map((location) => lifecycle.checkout(location));
      return new Answer(await readRecovery(checkout, elsewhere, options));
    },
  }),
  operation({
    ...aboutTree,
    id: 'lifecycle.runtime',
    path: '/lifecycle/runtime',
    tool: 'majordomus_lifecycle_runtime',
    summary: 'Compare what is served with what git says',
    description: 'The commit and branch of the served snapshot, beside those that git reports on this call.',
    output: RuntimeView,
    async handle(input, call) {
      const { snapshot, location } = await treeFor(input, call);
      const status = remember(statusReaders, location, () =>
        coalesce(() => readStatus(call.repository.runtime.git, location)),
      );
      return new Answer(runtimeView(snapshot, await status()));
    },
  }),
  operation({
    input: TreeRequest,
    example: {},
    id: 'lifecycle.closed',
    path: '/lifecycle/closed',
    tool: 'majordomus_lifecycle_closed',
    summary: 'List the closed sessions',
    description: "Counts the layer's session records, and lists the 20 newest.",
    output: ClosedSessions,
    handle: async (input, call) => new Answer(closedSessions((await treeFor(input, call)).snapshot)),
  }),
  operation({
    ...aboutTree,
    id: 'continuity.state',
    path: '/continuity',
    tool: 'majordomus_continuity',
    summary: 'Show what a resuming worker is handed',
    description:
      'The current episode and task, the open questions, and the handover and checkpoint with how far each can be trusted.',
    output: Continuity,
    async handle(input, call) {
      const { snapshot, location } = await treeFor(input, call);
      return new Answer(await call.repository.lifecycle.continuity(location, snapshot));
    },
  }),
];
