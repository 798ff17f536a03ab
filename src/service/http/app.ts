import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from 'fastify';
import type { Repositories } from '../operations/repositories.js';
import { type Access, guardAccess } from './access.js';
import { admission } from './admission.js';
import { refuseUnknownRoute, sendClientError, sendError } from './errors.js';
import { eventRoutes } from './events.js';
import { mcpRoute } from './mcp.js';
import { observe } from './metrics.js';
import { describeApi } from './openapi.js';
import { pageRoutes } from './page.js';
import { restRoutes } from './rest.js';
import { serveSwaggerUi } from './swagger-ui.js';

const MAX_REQUEST_BYTES = 1 << 20;

/** Builds the server around a service, without listening. */
export async function buildApp(
  repositories: Repositories,
  access: Access,
  logger?: FastifyBaseLogger,
): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: logger,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MAX_REQUEST_BYTES,
    // A query may carry as much as a body.
    http: { maxHeaderSize: MAX_REQUEST_BYTES },
    requestTimeout: 60_000,
    // Fastify's own refusal would not be in our envelope.
    return503OnClosing: false,
    frameworkErrors: sendError,
    clientErrorHandler: sendClientError,
  });
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(refuseUnknownRoute);
  await guardAccess(app, access);
  observe(app, repositories);
  // Before its body is parsed, or a wrong method with an empty or broken one would be a 400.
  app.addHook('preParsing', async (request, reply) => void (request.is404 && refuseUnknownRoute(request, reply)));
  await describeApi(app);
  await serveSwaggerUi(app, () =>
    access.token === undefined ? repositories.first?.workspace.served.latest?.snapshot : undefined,
  );
  await app.register(pageRoutes);
  const invoke = admission(repositories);
  await app.register(restRoutes, { invoke });
  await app.register(eventRoutes, { repositories });
  await app.register(mcpRoute, { invoke });
  return app;
}
