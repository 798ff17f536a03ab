// Holds every answer that a test sees to the committed OpenAPI document, and every compile to its invariants.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import Ajv from 'ajv/dist/2020.js';

export const document = JSON.parse(fs.readFileSync(new URL('../../openapi/openapi.json', import.meta.url), 'utf8'));

const closed = structuredClone(document.components);
for (const schema of Object.values(closed.schemas)) if (schema.properties) schema.additionalProperties = false;
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ components: closed }, 'api');

function assertNothingEmpty(value, schema, at) {
  const reference = schema?.$ref ?? schema?.anyOf?.[0].$ref;
  if (reference) return assertNothingEmpty(value, closed.schemas[reference.split('/').pop()], at);
  if (schema?.items) for (const item of value) assertNothingEmpty(item, schema.items, `${at}[]`);
  for (const [key, item] of schema?.properties ? Object.entries(value) : []) {
    const isEmpty = ['null', '""', '[]', '{}'].includes(JSON.stringify(item));
    assert.ok(!isEmpty || schema.required?.includes(key), `${at}.${key} is empty and should be absent`);
    assertNothingEmpty(item, schema.properties[key], `${at}.${key}`);
  }
}

export function assertConforms(route, status, body) {
  const { get, post } = document.paths[route] ?? {};
  const schema = (get ?? post)?.responses[status]?.content?.['application/json'].schema ?? {
    $ref: '#/components/schemas/ErrorBody',
  };
  assert.ok(ajv.validate(`api${schema.$ref}`, body), `${route}: ${ajv.errorsText()}`);
  assertNothingEmpty(body, schema, route);
  if (route === '/api/v1/devcontext' && status === 200) assertInvariants(body);
}

const cost = (entries) => entries.reduce((sum, entry) => sum + entry.cost_tokens, 0);

export function assertInvariants({ selected, excluded, deduplicated, budget }) {
  const folded = deduplicated.filter(({ key }) => key !== 'identity').flatMap(({ dropped }) => dropped);
  const uris = [...selected, ...excluded].map(({ uri }) => uri).concat(folded);
  assert.equal(new Set(uris).size, uris.length, `a URI is accounted for twice: ${uris}`);
  for (const entry of selected) {
    assert.equal(entry.confidence, Math.max(...entry.discovered_by.map((way) => way.confidence)));
    assert.equal(entry.depth, Math.min(...entry.discovered_by.map((way) => way.depth)));
    assert.equal(entry.cost_tokens, Math.max(1, Math.ceil(entry.cost_bytes / 4)));
    const [first, last] = entry.facts?.lines?.split('-').map(Number) ?? [];
    for (const other of first
      ? selected.filter((candidate) => candidate !== entry && candidate.provenance.path === entry.provenance.path)
      : []) {
      const [otherFirst, otherLast] = other.facts.lines.split('-').map(Number);
      assert.ok(otherLast + 1 < first || last + 1 < otherFirst, `${entry.uri} touches ${other.uri}`);
    }
  }
  assert.equal(budget.used_tokens, cost(selected));
  assert.equal(budget.over_budget, cost(selected.filter(({ required }) => required)) > budget.limit_tokens);
  assert.ok(
    budget.over_budget ? selected.every(({ required }) => required) : budget.used_tokens <= budget.limit_tokens,
  );
  for (const row of excluded)
    assert.ok(row.reason !== 'budget' || row.cost_tokens > budget.remaining_tokens, `${row.uri} would have fitted`);
}
