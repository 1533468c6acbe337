import { defineError } from '../../domain/errors.js';

export const ROLES = ['admin', 'member', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

/** What a user may do with one vehicle, least first: read it, command it, change it. */
export const LEVELS = ['viewer', 'driver', 'owner'] as const;
export type Level = (typeof LEVELS)[number];

/** A kind of row that callers name by id, and whose owner decides who may use it. */
export interface Resource {
  name: string;
  /** The input field that holds the id, or an array of them. */
  param: string;
  table: string;
  /** `self` is the vehicle itself; `vehicle` rows have a `vehicle_id`, and `user` and `group` rows an `owner_id`. An `account` is a user. */
  owner: 'self' | 'vehicle' | 'user' | 'group' | 'account';
  /** In place of the level that follows from the action. */
  level?: Level;
  /** Throws its 404, whose code is `{name}_not_found`. */
  missing(): never;
  /** The id only narrows a list, so an unknown one gives an empty list and not a 404. */
  filter?: boolean;
}

/** Unless they are given, `param` is `{name}_id` and `table` is `{name}s`. */
export function defineResource(resource: Pick<Resource, 'name' | 'owner'> & Partial<Resource>): Resource {
  const { name } = resource;
  const notFound = defineError(`${name}_not_found`, 404, `No such ${name.replaceAll('_', ' ')}.`);
  return {
    param: `${name}_id`,
    table: `${name}s`,
    ...resource,
    missing: () => {
      throw notFound();
    },
  };
}

/** For a write that only refers to the resource, such as a user's own rule about a shared vehicle. */
export function visible(resource: Resource): Resource {
  return { ...resource, level: 'viewer' };
}

export type Action = 'read' | 'write' | 'command' | 'ingest';

/** Who may call a procedure. It is data, so that tests and the API reference can read it. */
export interface Access {
  /** `anyone` needs no identity: such a procedure brings its own protection. `account` is open to every role. */
  who: 'anyone' | 'account' | 'user' | 'admin';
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
  manageAccount: (action: 'read' | 'write', ...resources: Resource[]): Access => ({
    who: 'account',
    action,
    resources,
  }),
  anyone: (action: Action): Access => ({ who: 'anyone', action, resources: [] }),
};
