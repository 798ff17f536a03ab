import { type Static, Type } from '@sinclair/typebox';
import { Episode } from './episodes.js';
import { component, flag, input, ref, repositoryField, text } from './fields.js';
import { Fleet, FleetRequest } from './work.js';

export const StreamRequest = input({
  ...FleetRequest.properties,
  once: Type.Optional(flag('End the stream after its first event, for a client that shows only a finished answer.')),
  repository: repositoryField,
});
export type StreamRequest = Static<typeof StreamRequest>;

export const EpisodeNotice = component('EpisodeNotice', 'The data of an `episode.*` event.', {
  party: text("A worktree's path, or a branch's ref."),
  episode: ref(Episode, 'As it was last seen.'),
});
export type EpisodeNotice = Static<typeof EpisodeNotice>;

const { worktrees: _worktrees, branches: _branches, collisions: _collisions, ...summaryFields } = Fleet.properties;

export const FleetSummary = component(
  'FleetSummary',
  'The data of `fleet.changed`: all of a fleet but its parties and collisions.',
  summaryFields,
);
export type FleetSummary = Static<typeof FleetSummary>;

export type PartyRow = Fleet['worktrees'][number] | NonNullable<Fleet['branches']>[number];
export type CollisionRow = Fleet['collisions'][number];

export type FleetEvent =
  | { name: 'fleet'; data: Fleet }
  | { name: 'fleet.changed'; data: FleetSummary }
  | { name: `collision.${'opened' | 'changed' | 'closed'}`; data: CollisionRow }
  | { name: `party.${'changed' | 'removed'}`; data: PartyRow }
  | { name: `episode.${'opened' | 'silent' | 'closed'}`; data: EpisodeNotice };
