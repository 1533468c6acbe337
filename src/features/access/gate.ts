import { badRequest } from '../../domain/errors.js';
import {
  type Call,
  type Caller,
  type Context,
  type Gate,
  Id,
  type Resource,
} from '../../platform/procedure/index.js';

/** The user row that stands for the install itself. */
export const INSTALL_USER_ID = 1;

const INSTALL: Caller = { userId: INSTALL_USER_ID, vehicleIds: null };

async function exists({ services }: Context, resource: Resource, id: number): Promise<boolean> {
  if (resource.owner === 'self') return (await services.registry.vinOf(id)) !== undefined;
  return (await services.db.query(`select from ${resource.table} where id = $1`, [id])).length > 0;
}

/** Open mode: every caller is the install, which may use whatever exists. */
export class OpenGate implements Gate {
  async pass<Result>(
    { ctx, access, input }: Call,
    run: (caller: Caller) => Promise<Result>,
  ): Promise<Result> {
    for (const resource of access.resources) {
      const named = (input as Record<string, unknown> | null | undefined)?.[resource.param];
      if (named === undefined || resource.filter) continue;
      const id = Id.safeParse(named).data;
      if (id === undefined) throw badRequest(`${resource.param}: Expected a positive integer`);
      if (!(await exists(ctx, resource, id))) resource.missing();
    }
    return run(INSTALL);
  }
}
