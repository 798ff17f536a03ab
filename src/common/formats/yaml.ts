import { isAlias, isMap, isScalar, isSeq, parseDocument, Scalar } from 'yaml';
import { messageOf } from '../base/refusal.js';
import { isMapping, isTooDeep, MAX_NESTING, type Mapping, plainText, TOO_DEEP, type Value } from './values.js';
import { repairYaml } from './yaml-repair.js';

interface YamlProblem {
  problem: string;
  line: number;
}
export type YamlResult = { value: Value | undefined } | YamlProblem;

/** Aliases may repeat this much text, which is plenty for sharing and too little for a bomb. */
const MAX_ALIASED_SIZE = 1 << 20;

/** The parser needs up to 2 KB for each thing that one of these opens. */
const STRUCTURE = /[\n[{,]|[-?] /;
const MAX_MARKS = 100_000;

// The library's duplicate-key check is quadratic, and its schemas retype `0052` and `1.10`.
const parse = (text: string) => parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });

/** Reads standard YAML, and the lines that people and line-based writers produce beside it. */
export function readYaml(source: string): YamlResult {
  let text = plainText(source);
  if (text.length > MAX_MARKS && text.split(STRUCTURE, MAX_MARKS + 1).length > MAX_MARKS)
    return { problem: `it holds more than ${MAX_MARKS} lines and items`, line: 1 };
  try {
    let document = parse(text);
    if (document.errors.length > 0) {
      text = repairYaml(text, (value) => parse(`key: ${value}`).errors.length === 0);
      document = parse(text);
    }
    const [error] = document.errors;
    if (error) return { problem: error.message, line: text.slice(0, error.pos[0]).split('\n').length };
    const value = new Converter().convert(document.contents, 0);
    // Aliases can stack values that are each shallow enough.
    return isTooDeep(value) ? { problem: TOO_DEEP, line: 1 } : { value };
  } catch (error) {
    return { problem: messageOf(error), line: 1 };
  }
}

/** As `readYaml`, where anything but a mapping or an empty text is a problem. */
export function readMapping(source: string): { fields: Mapping } | YamlProblem {
  const result = readYaml(source);
  if ('problem' in result) return result;
  const { value = {} } = result;
  return isMapping(value) ? { fields: value } : { problem: 'expected `key: value` lines', line: 1 };
}

function scalarValue(scalar: Scalar): Value | undefined {
  const text = String(scalar.source ?? scalar.value ?? '');
  if (scalar.type !== Scalar.PLAIN || scalar.tag?.endsWith(':str')) return text;
  if (text === '' || text === '~' || text === 'null') return undefined;
  if (text === 'true' || text === 'false') return text === 'true';
  return /^(?:0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text;
}

class Converter {
  /** An anchor is `open` while its own node is being read, so an alias to it is a loop. */
  private readonly anchors = new Map<string, { value: Value | undefined; size: number } | 'open'>();
  private size = 0;
  private aliasedSize = 0;

  convert(node: unknown, nesting: number): Value | undefined {
    if (nesting > MAX_NESTING) throw new Error(TOO_DEEP);
    if (isAlias(node)) return this.resolve(node.source);
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return undefined;
    const sizeBefore = this.size;
    if (node.anchor) this.anchors.set(node.anchor, 'open');
    let value: Value | undefined;
    if (isScalar(node)) value = scalarValue(node);
    else if (isMap(node)) value = this.mapping(node.items, nesting + 1);
    else value = node.items.map((item) => this.convert(item, nesting + 1)).filter((item) => item !== undefined);
    this.size += typeof value === 'string' ? value.length + 1 : 1;
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.size - sizeBefore });
    return value;
  }

  private mapping(pairs: { key: unknown; value: unknown }[], nesting: number): Mapping {
    const own: [string, Value][] = [];
    const merged: Mapping[] = [];
    for (const pair of pairs) {
      const key = this.convert(pair.key, nesting);
      const value = this.convert(pair.value, nesting);
      if (key === undefined || typeof key === 'object' || value === undefined) continue;
      if (key === '<<') merged.push(...[value].flat().filter(isMapping));
      else own.push([String(key), value]);
    }
    return Object.fromEntries([...merged.reverse().flatMap((fields) => Object.entries(fields)), ...own]);
  }

  private resolve(name: string): Value | undefined {
    const anchor = this.anchors.get(name);
    // With no such anchor it is text that starts with a star, such as `*.ts`.
    if (anchor === undefined) return `*${name}`;
    if (anchor === 'open') throw new Error(`the alias *${name} refers to a value that holds it`);
    this.size += anchor.size;
    this.aliasedSize += anchor.size;
    if (this.aliasedSize > MAX_ALIASED_SIZE) throw new Error('aliases expand to more than 1 MiB');
    return anchor.value;
  }
}
