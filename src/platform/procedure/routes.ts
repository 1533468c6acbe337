import type { HttpMethod, ProcedureMeta, Route } from './meta.js';

export const API_ROOT = '/api/v1';
export const TRPC_PATH = `${API_ROOT}/trpc`;
export const DOCS_PATH = `${API_ROOT}/docs`;
export const TESLAMATE_ROOT = '/teslamate';

const PARAMETER = /\{([^}]+)\}/g;

export interface ParsedRoute {
  method: HttpMethod;
  /** Relative to `API_ROOT`, with parameters written `{name}`. */
  path: string;
  parameters: string[];
}

/** A procedure's route, then its aliases. */
export function routesOf(meta: ProcedureMeta): ParsedRoute[] {
  return [meta.route, ...(meta.aliases ?? [])].map(parseRoute);
}

function parseRoute(route: Route): ParsedRoute {
  const [method, path] = route.split(' ') as [HttpMethod, string];
  return { method, path, parameters: Array.from(path.matchAll(PARAMETER), ([, name]) => name as string) };
}

export function replaceParameters(path: string, replacement: (name: string) => string): string {
  return path.replace(PARAMETER, (_, name: string) => replacement(name));
}

/** Whether the route's other inputs are documented as a JSON body, and not as a query string. */
export function takesBody({ method }: ParsedRoute): boolean {
  return method !== 'GET' && method !== 'DELETE';
}
