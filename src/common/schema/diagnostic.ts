import { type Static, Type } from '@sinclair/typebox';
import { component, enumeration, flag, nullableText, ref, text } from './fields.js';

export const Severity = enumeration('Severity', 'How much a diagnostic matters.', {
  info: 'Nothing is wrong.',
  warning: 'The answer stands, and something deserves a look.',
  error: 'Something was left out of the index.',
});

export const Diagnostic = component('Diagnostic', 'Something noticed while indexing or compiling.', {
  severity: ref(Severity, 'How much it matters.'),
  code: text('A stable word for programs, such as `malformed_yaml`.'),
  path: nullableText('The file concerned, relative to the root.'),
  message: text('The cause, and what to do about it.'),
});
export type Diagnostic = Static<typeof Diagnostic>;

const ErrorDetail = component('ErrorDetail', 'Why a request was refused.', {
  code: text('A stable word that goes with the status, such as `invalid_input` or `not_found`.'),
  message: text('The cause, and what to do about it.'),
  transient: Type.Optional(flag('True when nothing needs mending, and the same request will succeed shortly.')),
});

export const ErrorBody = component('ErrorBody', 'The body of every error.', {
  error: ref(ErrorDetail, 'The error.'),
});
export type ErrorBody = Static<typeof ErrorBody>;
