import type { TObject, TSchema } from '@sinclair/typebox';
import { type TypeCheck, TypeCompiler } from '@sinclair/typebox/compiler';
import { remember } from '../../common/base/collections.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import { isMapping, parseJson } from '../../common/formats/values.js';

const checks = new WeakMap<TObject, TypeCheck<TObject>>();

/** What a field must hold, in words. */
function expectation(field: TSchema): string {
  if (field.anyOf) return `one of ${field.anyOf.map((option: TSchema) => option.const).join(', ')}`;
  if (field.type === 'boolean') return 'true or false';
  if (field.items?.anyOf) return `a list, each ${expectation(field.items)}`;
  if (field.type === 'array') return `a list of at most ${field.maxItems} ${field.items.type}s`;
  if (field.type !== 'string')
    return `${field.type === 'integer' ? 'a whole number' : 'a number'} from ${field.minimum}${field.maximum === undefined ? '' : ` to ${field.maximum}`}`;
  if (field.pattern) return 'the `next` of an earlier answer';
  return `one string${field.minLength ? ', not empty' : ''}${field.maxLength ? `, of at most ${field.maxLength} characters` : ''}`;
}

function describeFault(schema: TObject, name: string, value: unknown, within: string): string {
  const names = Object.keys(schema.properties);
  if (!names.includes(name))
    return `There is no field ${quoted(within + name)}. ${names.length > 0 ? `The fields are ${names.join(', ')}.` : 'This operation takes none.'}`;
  const wanted = expectation(schema.properties[name] as TSchema);
  if (value === undefined) return `\`${within}${name}\` is missing. It must be ${wanted}.`;
  const isShort = typeof value !== 'object' && String(value).length <= 40;
  return `\`${within}${name}\` must be ${wanted}${isShort ? `, not ${typeof value === 'string' ? quoted(value) : value}` : ''}.`;
}

/** Each object of a list is an input of its own. */
const withItemsValidated = (field: TSchema | undefined, value: unknown, name: string): unknown =>
  field?.items?.properties && Array.isArray(value)
    ? value.map((item, at) => (isMapping(item) ? validate(field.items, item, `${name}[${at}].`) : item))
    : value;

/** The input, if it fits its schema. `null` is an absent field; nothing else is dropped or coerced. */
export function validate(schema: TObject, sent: unknown, within = ''): Record<string, unknown> {
  const fields = sent ?? {};
  if (!isMapping(fields)) throw new Refusal('invalid_input', 'The input must be a JSON object.');
  const input = Object.fromEntries(
    Object.entries(fields)
      .filter(([name, value]) => value !== null || !Object.hasOwn(schema.properties, name))
      .map(([name, value]) => [name, withItemsValidated(schema.properties[name], value, name)]),
  );
  const check = remember(checks, schema, () => TypeCompiler.Compile(schema));
  if (check.Check(input)) return input;
  const name = (check.Errors(input).First()?.path.split('/')[1] ?? '').replaceAll('~1', '/').replaceAll('~0', '~');
  throw new Refusal('invalid_input', describeFault(schema, name, (input as Record<string, unknown>)[name], within));
}

function stringList(text: string): string[] | undefined {
  const value = text.startsWith('[') && parseJson(text);
  return Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined;
}

function typed(field: TSchema | undefined, written: string | string[]): unknown {
  if (field?.type === 'array') return [written].flat().flatMap((text) => stringList(text) ?? text);
  if (typeof written !== 'string') return written;
  if (field?.type === 'boolean' && (written === 'true' || written === 'false')) return written === 'true';
  if (field?.type === 'integer' && /^-?\d+$/.test(written)) return Number(written);
  if (field?.type === 'number' && /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?$/.test(written)) return Number(written);
  return written;
}

/** As `validate`, for a query or for flags, where everything is text. Only a plain spelling becomes a number or a boolean. */
export function validateText(schema: TObject, written: Record<string, string | string[]>): Record<string, unknown> {
  return validate(
    schema,
    Object.fromEntries(Object.entries(written).map(([name, text]) => [name, typed(schema.properties[name], text)])),
  );
}
