import type { TestApp } from './app.js';

export interface Operation {
  method: string;
  path: string;
  tags: string[];
  parameters: { name: string; in: string; required?: boolean }[];
}

/** Every operation that the running app documents. */
export async function operationsOf(app: Pick<TestApp, 'get'>): Promise<Operation[]> {
  const paths: Record<string, Record<string, Partial<Operation>>> = (await app.get('/openapi.json')).body
    .paths;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { tags = [], parameters = [] }]) => ({
      method: method.toUpperCase(),
      path,
      tags,
      parameters,
    })),
  );
}

/** The operation's URL with those of the values that it takes, or null if it requires another. */
export function urlOf(
  { path, parameters }: Operation,
  values: Record<string, string | number>,
): string | null {
  if (parameters.some(({ name, required }) => required && !(name in values))) return null;
  const query = parameters
    .filter((parameter) => parameter.in === 'query' && parameter.name in values)
    .map(({ name }) => `${name}=${values[name]}`);
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  return query.length > 0 ? `${filled}?${query.join('&')}` : filled;
}
