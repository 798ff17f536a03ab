import { present } from '../../../common/base/collections.js';
import { error, warning } from '../../../common/base/diagnostics.js';
import { isMarkdown, isYaml } from '../../../common/formats/file-types.js';
import { readFrontMatter } from '../../../common/formats/front-matter.js';
import { findTitle } from '../../../common/formats/markdown.js';
import { asText, asWord, isMapping, type Mapping } from '../../../common/formats/values.js';
import { readMapping } from '../../../common/formats/yaml.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import type { KindRule } from '../kinds.js';
import { KINDS } from '../kinds.js';
import type { Draft, Reading } from '../model.js';
import { readMembers } from './members.js';
import { readReferences } from './relations.js';

const isKnown = (kind: string): boolean => KINDS.get(kind)?.read !== undefined;

export function readLayerFile(path: string, kind: string, text: string): Reading {
  const rule = KINDS.get(kind)?.read;
  if (rule) return readAs(path, kind, rule, text);
  const format = isMarkdown(path) ? 'markdown' : isYaml(path) ? 'yaml' : 'text';
  return [
    ...readAs(path, kind, { format, identity: [], title: 'title', description: 'description' }, text),
    warning('unknown_kind', `The kind "${kind}" is not one we know, so the file is read by its extension.`, path),
  ];
}

function readAs(path: string, kind: string, rule: KindRule, text: string): Reading {
  if (rule.format === 'text') return [{ kind, identity: path }];
  if (rule.format === 'markdown') return readMarkdown(path, kind, rule, text);
  if (rule.members) return readCollection(path, kind, rule, rule.members, text);
  const result = readMapping(text);
  if ('problem' in result) return [error('malformed_yaml', `line ${result.line}: ${result.problem}`, path)];
  return [draftOf(path, kind, rule, result.fields)];
}

function readMarkdown(path: string, kind: string, rule: KindRule, text: string): Reading {
  const result = readFrontMatter(text);
  const fields = 'problem' in result ? undefined : result.fields;
  if (fields && asWord(fields.kind) === 'context')
    return [draftOf(path, 'context', KINDS.get('context')?.read as KindRule, fields)];
  if (kind === 'document') return [readDocument(path, 'body' in result ? result.body : text, fields)];
  if ('problem' in result) return [error(result.code, result.problem, path)];
  if (fields || !isKnown(kind)) return [draftOf(path, kind, rule, fields ?? {})];
  if (rule.orDocument) return [readDocument(path, result.body)];
  return [error('missing_front_matter', `A ${kind} starts with front matter between two \`---\` lines.`, path)];
}

function readDocument(path: string, body: string, fields?: Mapping): Draft {
  return {
    kind: 'document',
    identity: path,
    title: findTitle(body),
    description: asText(fields?.description),
    metadata: fields,
    status: asText(fields?.status),
    references: fields && present(readReferences('document', fields)),
  };
}

function readCollection(path: string, kind: string, rule: KindRule, list: string, text: string): Reading {
  const members = readMembers(text, list);
  if (!members) return [error('missing_field', `The file has no \`${list}\` list.`, path)];
  return members.map((member, index) => {
    const place = `${list}.${index}`;
    if ('problem' in member) return error('malformed_yaml', `line ${member.line}: ${member.problem}`, path);
    if (!isMapping(member.value)) return error('missing_field', `${place} is not a mapping with an \`id\`.`, path);
    const draft = draftOf(path, kind, rule, member.value);
    if ('severity' in draft) return { ...draft, message: `${place}: ${draft.message}` };
    return { ...draft, member: { place, text: JSON.stringify(member.value, null, 2) } };
  });
}

function draftOf(path: string, kind: string, rule: KindRule, fields: Mapping): Draft | Diagnostic {
  const missing = rule.identity.find((field) => asText(fields[field]) === undefined);
  if (missing) return error('missing_field', `It has no \`${missing}\`, which every ${kind} needs. Add one.`, path);
  const declared = isKnown(kind) ? rule.identity.map((field) => asText(fields[field])).join('@') : asText(fields.id);
  return {
    kind,
    identity: declared || path,
    title: rule.title && asText(fields[rule.title]),
    description: rule.description && asText(fields[rule.description]),
    metadata: fields,
    status: asText(fields.status),
    references: present(readReferences(kind, fields)),
  };
}
