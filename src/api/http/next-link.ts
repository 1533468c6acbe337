import type { ProcedureInfo } from '../../platform/procedure/list.js';

// The links have no origin, so that they hold behind any proxy.

function linkTo(requestUrl: string, change: (query: URLSearchParams) => void): string {
  const { pathname, searchParams } = new URL(requestUrl, 'http://localhost');
  change(searchParams);
  return `<${pathname}?${searchParams}>; rel="next"`;
}

/** The `Link` header to the page after a REST request's. */
export function nextRestLink(requestUrl: string, after: string): string {
  return linkTo(requestUrl, (query) => {
    query.delete('offset');
    query.set('after', after);
  });
}

/** The same for one tRPC call, whose input is JSON, and in a batch stands under its index. */
export function nextTrpcLink(requestUrl: string, after: string): string {
  return linkTo(requestUrl, (query) => {
    const given = JSON.parse(query.get('input') || '{}');
    const batched = query.get('batch') === '1';
    const input = { ...(batched ? given?.[0] : given), offset: undefined, after };
    query.set('input', JSON.stringify(batched ? { 0: input } : input));
  });
}

/** Also a list whose rows are wrapped in an object, and which therefore is not `meta.paged`. */
export function takesCursor(procedure: ProcedureInfo | undefined): boolean {
  return procedure?.input?.shape.after !== undefined;
}
