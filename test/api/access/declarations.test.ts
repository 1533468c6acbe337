import { describe, expect, test } from 'vitest';
import { routesOf } from '../../../src/platform/procedure/routes.js';
import { MUTATIONS_FOR_READERS, PUBLIC_ROUTES, UNCHECKED_FIELDS } from './exceptions.js';
import { fieldPaths } from './inputs.js';
import { procedures } from './transports.js';

// The gate enforces what a procedure declares. These find a declaration that is itself wrong.
describe.each(procedures)('$path', (procedure) => {
  const { path, type, meta, input } = procedure;
  const routes = routesOf(meta);
  const params = meta.access.resources.map(({ param }) => param);

  test('has a resource for every id, or a reason in UNCHECKED_FIELDS', () => {
    const ids = fieldPaths(procedure).filter((field) => /(^|[._])ids?$/.test(field));
    const unchecked = [...ids, ...routes.flatMap(({ parameters }) => parameters)].filter(
      (field) => !params.includes(field) && !UNCHECKED_FIELDS[field] && !UNCHECKED_FIELDS[`${path} ${field}`],
    );
    expect(unchecked).toEqual([]);
  });

  test('has an input field for every resource', () => {
    expect(params.filter((param) => !input?.shape[param])).toEqual([]);
  });

  if (type === 'mutation' && !MUTATIONS_FOR_READERS.test(meta.route))
    test('changes nothing under a read rule', () => {
      expect(meta.access.action).not.toBe('read');
    });

  if (meta.access.who === 'anyone')
    test('is on the list of public routes', () => {
      const names = routes.map((route) => `${route.method} ${route.path}`);
      expect(names.filter((name) => !PUBLIC_ROUTES.some((allowed) => allowed.test(name)))).toEqual([]);
    });
});
