import { type Static, Type } from '@sinclair/typebox';
import { audienceFields } from './context-request.js';
import { provenanceFields } from './entry.js';
import {
  component,
  count,
  input,
  listOf,
  nullableText,
  optionalText,
  pageSize,
  ref,
  size,
  text,
  treeFields,
} from './fields.js';

export const OBJECT_PAGE = 1000;
export const SEARCH_PAGE = 20;

const naming = {
  uri: text('`majordomus://<kind>/<identity>`.'),
  id: text('`<kind>.<identity>`.'),
  kind: text('What sort of object it is, such as `rule` or `implementation`.'),
  identity: text('Its declared id, or else its path.'),
  title: nullableText('Its title.'),
  description: nullableText('What it is about.'),
};
const summary = { ...naming, path: text('Its file, relative to the root.') };

const ObjectProvenance = component('ObjectProvenance', 'Where an object comes from.', {
  ...provenanceFields,
  member: nullableText('`<list>.<index>`, for a member of a collection file.'),
});

export const ObjectView = component('ObjectView', 'One object, with its content.', {
  ...naming,
  metadata: Type.Unknown({ description: 'Its front matter, or its YAML mapping.' }),
  provenance: ref(ObjectProvenance, 'Where it comes from.'),
  media_type: text('The media type of `content`.'),
  content: text("The whole file, an excerpt's lines, or a member's mapping as JSON."),
  source: Type.Optional(Type.Literal('declarative', { description: 'Always sent: the object is read from a file.' })),
  redactions: Type.Optional(count('How many secrets in `content` were replaced by a marker.')),
});
export type ObjectView = Static<typeof ObjectView>;

export const ObjectSummary = component('ObjectSummary', 'One object, without its content.', {
  ...summary,
  status: optionalText("A ticket's status, in its tracker's own word."),
});
export type ObjectSummary = Static<typeof ObjectSummary>;

export const ObjectList = component('ObjectList', 'A page of objects.', {
  count: count('How many objects match, on all pages.'),
  objects: listOf(ObjectSummary, 'This page, in URI order.'),
  next: optionalText('Pass it as `after` for the next page. Absent on the last.'),
});
export type ObjectList = Static<typeof ObjectList>;

const SearchHit = component('SearchHit', 'An object that a search found.', {
  ...summary,
  snippet: nullableText('The line that matches best.'),
  line: Type.Optional(count('Its number.')),
  definition: optionalText('The definition that it lies in.'),
});

export const SearchResult = component('SearchResult', 'The objects that match some words.', {
  query: text('The words, as sent.'),
  count: count('How many hits are returned.'),
  limit: size('The most that could have been returned.'),
  hits: listOf(SearchHit, 'The best first.'),
});
export type SearchResult = Static<typeof SearchResult>;

const kindFilter = optionalText('Only objects of this kind.');

export const ObjectRequest = input({
  uri: Type.String({ minLength: 1, description: 'The URI of an object or of an excerpt, or the path of a file.' }),
  blob: optionalText("An excerpt's `facts.blob`. If the file has changed since, the answer is 404."),
  ...audienceFields,
  ...treeFields,
});

export const ObjectListRequest = input({
  kind: kindFilter,
  tag: optionalText('Only objects with this tag.'),
  open: Type.Optional(
    Type.Boolean({ description: 'True for only the tickets that are not finished, and false for only the finished.' }),
  ),
  limit: pageSize(OBJECT_PAGE, 10_000),
  after: optionalText('The `next` of the page before.'),
  ...audienceFields,
  ...treeFields,
});

export const SearchRequest = input({
  query: Type.String({ minLength: 1, maxLength: 100_000, description: 'The words to look for.' }),
  kind: kindFilter,
  limit: pageSize(SEARCH_PAGE, 200),
  ...audienceFields,
  ...treeFields,
});
