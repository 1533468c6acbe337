import { z } from 'zod';
import { FileInfo } from '../../platform/procedure/index.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { API_ROOT, replaceParameters } from '../../platform/procedure/routes.js';
import type { Values } from './arguments.js';

const LinkedFile = FileInfo.extend({
  url: z.string().describe('A path on this server. GET it with the credentials of this request'),
}).meta({ id: 'FileInfo', description: 'A file to download. GraphQL carries no files, so fetch its `url`' });

function urlOf(path: string, input: Values): string {
  const rest = new Map(Object.entries(input));
  const filled = replaceParameters(path, (name) => {
    rest.delete(name);
    return encodeURIComponent(String(input[name]));
  });
  const pairs = [...rest].flatMap(([key, value]) =>
    [value ?? []].flat().map((one): [string, string] => [key, String(one)]),
  );
  return `${API_ROOT}${filled}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ''}`;
}

/** A download as GraphQL serves it: with the REST address that gives the same file. */
export function withUrl(procedure: ProcedureInfo): ProcedureInfo {
  if (procedure.output !== FileInfo) return procedure;
  const path = procedure.meta.route.replace(/^\w+ /, '');
  return {
    ...procedure,
    output: LinkedFile,
    call: async (ctx, input) => ({
      ...((await procedure.call(ctx, input)) as Values),
      url: urlOf(path, input as Values),
    }),
  };
}
