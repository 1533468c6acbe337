import { type Direction, type Schema, schemaComparer } from './json-schema.js';

interface Body {
  $ref?: string;
  required?: boolean;
  content?: Record<string, { schema?: Schema }>;
}

interface Parameter {
  in: string;
  name: string;
  required?: boolean;
  schema?: Schema;
}

export interface Operation {
  operationId?: string;
  parameters?: Parameter[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

export interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components?: { schemas?: Record<string, Schema>; responses?: Record<string, Body> };
}

/** Follows a `$ref` to the component that it names. */
function resolve<T extends { $ref?: string }>(components: Record<string, T> | undefined, value: T): T {
  if (value.$ref === undefined) return value;
  const target = components?.[value.$ref.slice(value.$ref.lastIndexOf('/') + 1)];
  if (!target) throw new Error(`${value.$ref} names no component.`);
  return resolve(components, target);
}

export function openApiBreaks(released: OpenApi, current: OpenApi): string[] {
  const compare = schemaComparer(
    (schema) => resolve(released.components?.schemas, schema),
    (schema) => resolve(current.components?.schemas, schema),
  );

  function* bodyBreaks(was: Body, now: Body, direction: Direction, at: string): Generator<string> {
    for (const [type, { schema }] of Object.entries(was.content ?? {})) {
      const media = now.content?.[type];
      if (media) yield* compare(schema ?? {}, media.schema ?? {}, direction, at);
      else yield `${at}: ${type} removed`;
    }
  }

  function* parameterBreaks(was: Parameter[], now: Parameter[]): Generator<string> {
    const label = (parameter: Parameter): string => `${parameter.in} ${parameter.name}`;
    const before = new Map(was.map((parameter) => [label(parameter), parameter]));
    const after = new Map(now.map((parameter) => [label(parameter), parameter]));
    for (const [at, { schema }] of before) {
      const kept = after.get(at);
      if (kept) yield* compare(schema ?? {}, kept.schema ?? {}, 'input', at);
      else yield `${at}: removed`;
    }
    for (const [at, { required }] of after)
      if (required && !before.get(at)?.required) yield `${at}: now required`;
  }

  function* operationBreaks(was: Operation, now: Operation): Generator<string> {
    // The id is the procedure's path, by which tRPC and the SDK call it.
    if (was.operationId !== now.operationId) yield `operation ${was.operationId}: now ${now.operationId}`;
    yield* parameterBreaks(was.parameters ?? [], now.parameters ?? []);
    if (now.requestBody?.required && !was.requestBody?.required) yield 'body: now required';
    yield* bodyBreaks(was.requestBody ?? {}, now.requestBody ?? {}, 'input', 'body');
    for (const [status, response] of Object.entries(was.responses ?? {})) {
      const kept = now.responses?.[status];
      if (!kept) yield `${status}: removed`;
      else {
        const before = resolve(released.components?.responses, response);
        yield* bodyBreaks(before, resolve(current.components?.responses, kept), 'output', status);
      }
    }
  }

  return Object.entries(released.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, was]) => {
      const route = `${method.toUpperCase()} ${path}`;
      const now = current.paths[path]?.[method];
      return now ? [...operationBreaks(was, now)].map((fault) => `${route} ${fault}`) : [`${route}: removed`];
    }),
  );
}
