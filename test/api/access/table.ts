import type { ProcedureMeta, Resource } from '../../../src/platform/procedure/index.js';
import type { Who } from './cast.js';

export const ADMITTED = 'ADMITTED';

const ok = ADMITTED;
const NAME = 'MISSING_IDENTITY';
const NO = 'FORBIDDEN';
const ADMIN = 'ADMIN_REQUIRED';
const ROLE = 'READ_ONLY_ROLE';
const SCOPE = 'KEY_SCOPE_MISSING';
const LIMIT = 'KEY_VEHICLE_LIMIT';
const KEY = 'KEY_NOT_ALLOWED';

// biome-ignore format: a table
export const CALLERS: Who[] =
                        ['anonymous', 'stranger', 'viewer', 'driver', 'owner', 'admin', 'viewerRole', 'readKey', 'narrowKey'];

// biome-ignore format: a table
const TABLE: Record<string, string[]> = {
  'anyone':             [ok,          ok,         ok,       ok,       ok,      ok,      ok,           ok,        ok],
  'user read':          [NAME,        ok,         ok,       ok,       ok,      ok,      ok,           ok,        ok],
  'user write':         [NAME,        ok,         ok,       ok,       ok,      ok,      ROLE,         SCOPE,     ok],
  'user command':       [NAME,        ok,         ok,       ok,       ok,      ok,      ROLE,         SCOPE,     ok],
  'account read':       [NAME,        ok,         ok,       ok,       ok,      ok,      ok,           ok,        ok],
  'account write':      [NAME,        ok,         ok,       ok,       ok,      ok,      ok,           SCOPE,     ok],
  'admin read':         [NAME,        ADMIN,      ADMIN,    ADMIN,    ADMIN,   ok,      ADMIN,        ADMIN,     ADMIN],
  'admin write':        [NAME,        ADMIN,      ADMIN,    ADMIN,    ADMIN,   ok,      ADMIN,        ADMIN,     ADMIN],
  'admin ingest':       [NAME,        ADMIN,      ADMIN,    ADMIN,    ADMIN,   ok,      ADMIN,        ADMIN,     ADMIN],
  'credential':         [NAME,        ok,         ok,       ok,       ok,      ok,      ok,           KEY,       KEY],
  'beyond a vehicle':   [NAME,        ok,         ok,       ok,       ok,      ok,      ok,           ok,        LIMIT],
  'vehicle as viewer':  [NAME,        NO,         ok,       ok,       ok,      NO,      ok,           ok,        NO],
  'vehicle as driver':  [NAME,        NO,         NO,       ok,       ok,      NO,      NO,           ok,        NO],
  'vehicle as owner':   [NAME,        NO,         NO,       NO,       ok,      NO,      NO,           ok,        NO],
  "the owner's row":    [NAME,        NO,         NO,       NO,       ok,      NO,      NO,           ok,        ok],
};

const LEVEL_FOR = { read: 'viewer', command: 'driver', write: 'owner', ingest: 'owner' };

function isOfVehicle({ owner }: Resource): boolean {
  return owner === 'self' || owner === 'vehicle';
}

function rulesOf({ access, credential }: ProcedureMeta, input: object): string[] {
  const { who, action } = access;
  const resources = access.resources.filter(({ param }) => param in input);
  if (who === 'anyone') return ['anyone'];
  const rules = [`${who} ${action}`, ...(credential ? ['credential'] : [])];
  if (who === 'admin') return rules;
  if (action !== 'read' && !(resources.length > 0 && resources.every(isOfVehicle)))
    rules.push('beyond a vehicle');
  for (const resource of resources) {
    rules.push(
      isOfVehicle(resource) ? `vehicle as ${resource.level ?? LEVEL_FOR[action]}` : "the owner's row",
    );
  }
  return rules;
}

/** The codes that may answer a call naming the owner's rows: that of any rule that refuses it, or else ADMITTED. */
export function expectedCodes(meta: ProcedureMeta, input: object, who: Who): string[] {
  const codes = rulesOf(meta, input).map((rule) => {
    const code = TABLE[rule]?.[CALLERS.indexOf(who)];
    if (!code) throw new Error(`Add a row for "${rule}" to test/api/access/table.ts.`);
    return code;
  });
  const refusals = new Set(codes.filter((code) => code !== ADMITTED));
  return refusals.size > 0 ? [...refusals] : [ADMITTED];
}
