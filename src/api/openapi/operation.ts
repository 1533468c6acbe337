import type { OpenAPIObject, OpenApiMeta } from 'trpc-to-openapi';
import { type ZodObject, ZodOptional, type ZodType, z } from 'zod';
import type { oas31 } from 'zod-openapi';
import { type ParsedRoute, takesBody } from '../../platform/procedure/routes.js';
import { declareCommands } from './commands.js';
import { requestHeaders, successHeaders } from './headers.js';
import { errorResponses, FILE_CONTENT, type Operation, successResponse } from './responses.js';
import { SUDO_PARAMETER, securityOf } from './security.js';

/** The operation as a procedure that trpc-to-openapi can read. It knows neither aliases nor subscriptions. */
export function standIn({ id, procedure: { meta, input, output }, route }: Operation): object {
  const openapi: OpenApiMeta['openapi'] = {
    method: route.method,
    path: route.path as `/${string}`,
    operationId: id,
    summary: meta.summary,
    description: meta.deprecated ? `${meta.deprecated} ${meta.description ?? ''}`.trim() : meta.description,
    ...(meta.deprecated && { deprecated: true }),
    tags: [meta.tag],
    protect: false,
    errorResponses: [],
  };
  const inputs = input ? [withUrlFieldsWrapped(input, route)] : [];
  return { _def: { type: 'query', meta: { openapi }, inputs, output: meta.event ?? output } };
}

/**
 * The generator refuses URL fields that its own handler could not coerce, such as an id or a VIN, and optional
 * ones in a path. It lets any pipe through, and documents the pipe's input.
 */
function withUrlFieldsWrapped(input: ZodObject, route: ParsedRoute): ZodObject {
  const fields = Object.entries<ZodType>(input.shape).map(([name, field]) => {
    const inPath = route.parameters.includes(name);
    if (!inPath && takesBody(route)) return [name, field];
    return [name, (inPath && field instanceof ZodOptional ? field.nonoptional() : field).pipe(z.any())];
  });
  const wrapped = z.object(Object.fromEntries(fields));
  return input.def.catchall ? wrapped.catchall(input.def.catchall) : wrapped;
}

/** Adds to a generated operation what the generator cannot know. */
export function completeOperation(document: OpenAPIObject, operation: Operation): void {
  const { procedure, route } = operation;
  const method = route.method.toLowerCase() as Lowercase<ParsedRoute['method']>;
  const entry = document.paths?.[route.path]?.[method] as oas31.OperationObject;
  const { who, action } = procedure.meta.access;
  entry['x-access'] = { who, action };
  entry.security = securityOf(procedure.meta);
  if (procedure.meta.destructive) entry.parameters = [...(entry.parameters ?? []), SUDO_PARAMETER];
  entry.parameters = [...(entry.parameters ?? []), ...requestHeaders(operation)];
  const successes = successResponse(procedure, entry.responses?.[200]);
  for (const success of Object.values<oas31.ResponseObject>(successes))
    success.headers = { ...success.headers, ...successHeaders(operation) };
  entry.responses = { ...successes, ...errorResponses(operation) };
  describeAliases(entry, operation);
  declareCommands(entry.requestBody);
  for (const parameter of (entry.parameters ?? []) as oas31.ParameterObject[]) {
    parameter.description ??= (parameter.schema as oas31.SchemaObject).description;
    if (parameter.in === 'path') parameter.required = true;
  }
  if (procedure.meta.transfer === 'upload') describeUpload(entry);
  else if (takesBody(route)) completeBody(entry, procedure.input);
}

function describeAliases(entry: oas31.OperationObject, { id, procedure: { path, meta } }: Operation): void {
  if (!meta.aliases) return;
  const others = id === path ? meta.aliases : [meta.route];
  const note = `${id === path ? 'Also at' : 'An alias of'} ${others.map((route) => `\`${route}\``).join(', ')}.`;
  entry.description = [entry.description, note].filter(Boolean).join('\n\n');
}

/** The body is the file, so the other inputs go in the query string. */
function describeUpload(entry: oas31.OperationObject): void {
  const body = entry.requestBody as oas31.RequestBodyObject | undefined;
  const { properties = {}, required = [] } = (body?.content['application/json']?.schema ??
    {}) as oas31.SchemaObject;
  const inQuery = Object.entries(properties).map(
    ([name, schema]): oas31.ParameterObject => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    }),
  );
  entry.parameters = [...(entry.parameters ?? []), ...inQuery];
  entry.requestBody = { required: true, content: FILE_CONTENT };
}

function completeBody(entry: oas31.OperationObject, input: ZodObject | undefined): void {
  // The generator leaves the body out when every named field is in the path, even for a loose object.
  const catchall = input?.def.catchall;
  if (catchall && catchall._zod.def.type !== 'never') {
    entry.requestBody ??= { content: { 'application/json': { schema: { type: 'object' } } } };
  }
  const body = entry.requestBody as oas31.RequestBodyObject | undefined;
  const schema = body?.content['application/json']?.schema as oas31.SchemaObject | undefined;
  if (body) body.required = Boolean(schema?.required?.length);
}
