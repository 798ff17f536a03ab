import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { isProgramSource } from '../../common/formats/file-types.js';
import { scrubText } from '../../common/redaction/scrub-text.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { OPERATIONS } from '../operations/table.js';
import { EVENTS_PATH } from './events.js';
import { textContent } from './openapi.js';
import { API_PREFIX } from './rest.js';

interface DocumentedRoute {
  operationId: string;
  parameters?: { name: string; example?: unknown }[];
  requestBody?: { content: Record<string, { example?: unknown }> };
  responses: { 200: { content: Record<string, unknown> } };
}

/** By route: the media type that its form shows first, where that is not JSON. */
const FIRST_TYPES = Object.fromEntries([
  [EVENTS_PATH, 'text/event-stream'],
  ...OPERATIONS.flatMap(({ path, asText }) => (asText ? [[API_PREFIX + path, asText.type]] : [])),
]);

const WHERE_TO_BEGIN = `

**Where to begin.** Open a form and press Execute; each works as it is filled. If the service has a token, press Authorize first.

- [GET /devcontext/render](#/devcontext/devcontext.render) gives what an agent gets for a task. Paste a report into \`intent\` as it is; only a POST body needs its quotes escaped.
- [GET /review](#/repository/repository.review) says what a change leaves undone.
- [GET /fleet](#/repository/repository.fleet) says who is doing what, and where they collide.`;

/** In the browser, from `SCRIPT`. Until its list is touched, a form asks for any media type, whatever the list shows. */
declare function askAsShown<Request>(request: Request): Request;
/** In the browser too. */
declare function formsPlugin(): object;

/** The plugin's page declares no viewport, and has no place for a link. */
const SCRIPT = `
const FIRST_TYPES = ${JSON.stringify(FIRST_TYPES)};
function askAsShown(request) {
  const { pathname } = new URL(request.url, location.href);
  const [, type = 'application/json'] = Object.entries(FIRST_TYPES).find(([path]) => pathname.endsWith(path)) ?? [];
  if (request.headers.accept === '*/*') request.headers.accept = type;
  // The form shows an answer only once it has ended.
  if (pathname.endsWith('${EVENTS_PATH}')) {
    const url = new URL(request.url, location.href);
    url.searchParams.set('once', 'true');
    request.url = url.href;
  }
  // Text that was pasted between the quotes of a body keeps its line breaks and tabs.
  if (typeof request.body === 'string')
    request.body = request.body.replace(/"(?:[^"\\\\]|\\\\.)*"/g, (text) =>
      text.replace(/[\\n\\r\\t]/g, (char) => JSON.stringify(char).slice(1, -1)));
  return request;
}
function formsPlugin() {
  // Its list would show JSON, even where another type comes first.
  const currentProducesFor = (select) => (state, route) => FIRST_TYPES[route[0]] ?? select(route);
  // The open document names no file of a service with a token, so /object gets one once that is given.
  const authorize = (action, system) => async (given) => {
    action(given);
    const url = location.pathname.replace(/\\/swagger\\/?$/, '${API_PREFIX}/objects?limit=1');
    const answer = await fetch(url, { headers: { authorization: 'Bearer ' + given.bearer.value } }).catch(() => {});
    const [object] = answer?.ok ? (await answer.json()).objects : [];
    if (!object) return;
    const document = system.specSelectors.specJson().toJS();
    document.paths['${API_PREFIX}/object'].get.parameters.find(({ name }) => name === 'uri').example = object.uri;
    system.specActions.updateSpec(JSON.stringify(document));
  };
  return { statePlugins: { auth: { wrapActions: { authorize } }, spec: { wrapSelectors: { currentProducesFor } } } };
}
// Swagger UI would open a link to one of its own forms in a new tab, which lacks the token.
addEventListener('click', (event) => {
  const link = event.target.closest('.info a[href^="#/"]');
  const form = link && document.getElementById(CSS.escape('operations' + link.hash.slice(1).replaceAll('/', '-')));
  if (!form) return;
  event.preventDefault();
  form.querySelector('.opblock-summary-control[aria-expanded="false"]')?.click();
  form.scrollIntoView();
});
const element = (tag, fields) => Object.assign(document.createElement(tag), fields);
document.head.append(element('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }));
document.body.prepend(element('a', {
  className: 'to-page',
  href: location.pathname.replace(/swagger\\/?$/, 'ui'),
  textContent: 'Context, review, fleet and rules, as a page for people →',
}));`;

const STYLE = `
.to-page { display: block; padding: 12px 20px; background: #1b2430; color: #fff; font: 15px sans-serif; }
.swagger-ui .scheme-container .schemes .schemes-server-container { display: none; }
@media (max-width: 640px) {
  .swagger-ui .wrapper { padding: 0 8px; }
  .swagger-ui .opblock .opblock-summary-operation-id, .swagger-ui .opblock-tag small { display: none; }
  .swagger-ui .opblock-section-header { flex-wrap: wrap; }
  .swagger-ui .parameters :is(tr, td), .swagger-ui .responses-table :is(tr, td) { display: block; width: auto; }
  .swagger-ui .parameters thead, .swagger-ui .responses-table thead { display: none; }
  .swagger-ui table { table-layout: fixed; }
  .swagger-ui .parameters .parameters-col_description { width: auto; margin-bottom: 0; }
}`;

/** A source file that is short enough to read in a form. */
const sampleOf = ({ objects }: Snapshot): CatalogObject | undefined =>
  objects.find(
    ({ kind, path, size }) =>
      kind === 'implementation' && isProgramSource(path) && size > 100 && size < 8000 && !path.startsWith('.'),
  ) ?? objects[0];

function fillIn(route: DocumentedRoute, file: CatalogObject | undefined): void {
  const operation = OPERATIONS.find(({ id }) => id === route.operationId.replace(/\.post$/, ''));
  const answer = route.responses[200];
  // The form asks for the media type that comes first.
  if (operation?.asText) answer.content = { ...textContent(operation.asText), ...answer.content };
  const example = file && scrubText(file.path) === file.path && operation?.exampleOn?.(file);
  if (!example) return;
  for (const parameter of route.parameters ?? []) parameter.example = example[parameter.name];
  for (const body of Object.values(route.requestBody?.content ?? {})) body.example = example;
}

/** `shown` gives the snapshot whose paths may stand in the forms, which anyone can open. */
export async function serveSwaggerUi(app: FastifyInstance, shown: () => Snapshot | undefined): Promise<void> {
  await app.register(swaggerUi, {
    routePrefix: '/swagger',
    staticCSP: true,
    // The default policy would send a browser to https, which the service does not speak.
    transformStaticCSP: (policy) =>
      policy.replace(/\s*upgrade-insecure-requests;?/, '').replace(/ (?:https:|validator\.swagger\.io)/g, ''),
    theme: {
      title: 'majordomus-api',
      js: [{ filename: 'theme.js', content: SCRIPT }],
      css: [{ filename: 'theme.css', content: STYLE }],
    },
    transformSpecification(document) {
      const snapshot = shown();
      const file = snapshot && sampleOf(snapshot);
      for (const methods of Object.values<Record<string, DocumentedRoute>>(document.paths))
        for (const route of Object.values(methods)) fillIn(route, file);
      const info = { ...document.info, description: document.info.description + WHERE_TO_BEGIN };
      // Relative to /swagger/json, so that it holds behind a proxy's prefix.
      return { ...document, info, servers: [{ url: '..', description: 'This service.' }] };
    },
    uiConfig: {
      layout: 'BaseLayout',
      tryItOutEnabled: true,
      displayOperationId: true,
      deepLinking: true,
      validatorUrl: null,
      plugins: [() => formsPlugin()],
      requestInterceptor: (request) => askAsShown(request),
    },
  });
  app.get('/', { schema: { hide: true }, config: { isOpen: true } }, (_request, reply) => reply.redirect('swagger'));
}
