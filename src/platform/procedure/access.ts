import { defineError } from '../../domain/errors.js';

/** A kind of row that callers name by id, and whose owner decides who may use it. */
export interface Resource {
  name: string;
  /** The input field that holds the id. */
  param: string;
  table: string;
  /** `self` is the vehicle itself; `vehicle` rows have a `vehicle_id`, and `user` rows an `owner_id`. */
  owner: 'self' | 'vehicle' | 'user';
  /** Throws its 404, whose code is `{name}_not_found`. */
  missing(): never;
  /** The id only narrows a list, so an unknown one gives an empty list and not a 404. */
  filter?: boolean;
}

export function defineResource(resource: Omit<Resource, 'missing'>): Resource {
  const label = resource.name.replaceAll('_', ' ');
  const notFound = defineError(`${resource.name}_not_found`, 404, `No such ${label}.`);
  return {
    ...resource,
    missing: () => {
      throw notFound();
    },
  };
}

export type Action = 'read' | 'write' | 'command' | 'ingest';

/** Who may call a procedure. It is data, so that tests and the API reference can read it. */
export interface Access {
  /** `anyone` needs no identity: such a procedure brings its own protection. */
  who: 'anyone' | 'user' | 'admin';
  action: Action;
  /** Checked whenever the input names them. */
  resources: Resource[];
}

const forUser =
  (action: Action) =>
  (...resources: Resource[]): Access => ({ who: 'user', action, resources });

export const can = {
  read: forUser('read'),
  write: forUser('write'),
  command: forUser('command'),
  ingest: (): Access => ({ who: 'admin', action: 'ingest', resources: [] }),
  administer: (action: 'read' | 'write', ...resources: Resource[]): Access => ({
    who: 'admin',
    action,
    resources,
  }),
  anyone: (action: Action): Access => ({ who: 'anyone', action, resources: [] }),
};
