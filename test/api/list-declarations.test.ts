import { describe, expect, test } from 'vitest';
import { ZodArray } from 'zod';
import { listProcedures } from '../../src/platform/procedure/list.js';
import { appRouter } from '../support/procedures.js';

const SPELLINGS = ['from', 'to', 'start_date', 'end_date', 'start', 'end', 'timezone'];

/** Lists that take no period, each with the reason. */
const TIMELESS: Record<string, string> = {
  'vehicles.list': 'What there is now',
  'vehicles.attention': 'What there is now',
  'owners.list': 'What there is now',
  'apiKeys.list': 'What there is now',
  'scheduledExports.list': 'What there is now',
  'imports.refusals': 'A refused row may have no time',
  'changes.list': 'Its cursor is its only place in time',
  'commandJobs.results': 'One row for each car of one job',
};

/** Inputs with only some of the spellings, each with the reason. */
const PARTLY_SPELLED: Record<string, string> = {
  'battery.tireLeaks': 'It looks back a fixed time from an end',
  'channels.setQuietHours': 'Times of day',
  'chargePlanning.preview': 'The earliest start of a charge, which a deadline ends',
};

/** Lists with `offset` and no cursor, each with the reason. */
const UNCURSORED: Record<string, string> = {
  'repair.report': 'A report with totals, not a list: its findings go as they are repaired',
};

const procedures = listProcedures(appRouter).map((procedure) => ({
  ...procedure,
  fields: Object.keys(procedure.input?.shape ?? {}),
}));
const lists = procedures.filter(
  ({ type, fields }) => type === 'query' && (fields.includes('limit') || fields.includes('offset')),
);

describe('every list', () => {
  test('takes a period in every spelling, or has a reason in TIMELESS', () => {
    const lacking = lists.filter(({ fields }) => SPELLINGS.some((name) => !fields.includes(name)));
    expect(lacking.map(({ path }) => path).sort()).toEqual(Object.keys(TIMELESS).sort());
  });

  test('with an offset has a cursor, or a reason in UNCURSORED', () => {
    const lacking = lists.filter(
      ({ fields, meta }) => fields.includes('offset') && !(meta.paged && fields.includes('after')),
    );
    expect(lacking.map(({ path }) => path).sort()).toEqual(Object.keys(UNCURSORED).sort());
  });
});

test('an input with one spelling of a period has all, or a reason in PARTLY_SPELLED', () => {
  const partial = procedures.filter(({ fields }) => {
    const bounds = SPELLINGS.filter((name) => name !== 'timezone' && fields.includes(name));
    return bounds.length > 0 && SPELLINGS.some((name) => !fields.includes(name));
  });
  expect(partial.map(({ path }) => path).sort()).toEqual(Object.keys(PARTLY_SPELLED).sort());
});

test('a list that can be narrowed to a vehicle can be narrowed to a group', () => {
  const lacking = procedures.filter(
    ({ type, input, output, meta, fields }) =>
      type === 'query' &&
      (output instanceof ZodArray || meta.transfer) &&
      input?.shape.vehicle_id?.safeParse(undefined).success &&
      !fields.includes('group_id'),
  );
  expect(lacking.map(({ path }) => path)).toEqual([]);
});
