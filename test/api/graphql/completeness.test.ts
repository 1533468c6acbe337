import { isIntrospectionType, isObjectType } from 'graphql';
import { expect, test } from 'vitest';
import { camelCase, fieldNameOf } from '../../../src/api/graphql/names.js';
import { buildSchema } from '../../../src/api/graphql/schema.js';
import { listProcedures } from '../../../src/platform/procedure/list.js';
import { COMMANDS } from '../../../src/tesla/commands/index.js';
import { appRouter } from '../../support/procedures.js';

const schema = buildSchema(appRouter);
const types = Object.values(schema.getTypeMap()).filter((type) => !isIntrospectionType(type));
const objects = types.filter(isObjectType);

/** Ids that lead nowhere, as `field` or `Type.field`, each with the reason. */
const UNRELATED: Record<string, string> = {
  clientId: "Voltrail's name at another service",
  apiKeyId: "The key may be another user's, and keys may not read keys",
  userId: 'Only admins may read users',
  sessionId: 'A conversation is read as its messages, with `chatbotHistory`',
  'TeslamateId.importedId': "The car's number in TeslaMate",
  'TeslamateId.topicId': 'A part of MQTT topics',
  'ExportJob.jobId': 'Its own id, under the name that its routes use',
  'Import.jobId': 'Its own id, under the name that its routes use',
  'AutomationStarted.runId': 'The run has only begun. `Automation.runs` lists it',
  'DiaryEntry.recordId': 'By its kind, it is `drive` or `chargingSession`',
  'NotificationLogEntry.deliveryId': 'The mark that the receiver was sent',
  'WebhookDelivery.eventId': 'The mark that the receiver was sent',
  'Vehicle.vehicleId': "Tesla's own id for the car",
};

test('every type has a description', () => {
  expect(types.filter(({ description }) => !description).map(({ name }) => name)).toEqual([]);
});

test('every id has a relation beside it, or a reason in UNRELATED', () => {
  const loose = objects.flatMap((type) => {
    const fields = type.getFields();
    return Object.values(fields)
      .filter(({ name, extensions }) => /Ids?$/.test(name) && !extensions.procedure)
      .filter(({ name }) => !fields[name.replace(/Id(s?)$/, '$1')]?.extensions.procedure)
      .filter(({ name }) => !UNRELATED[name] && !UNRELATED[`${type.name}.${name}`])
      .map(({ name }) => `${type.name}.${name}`);
  });
  expect(loose).toEqual([]);
});

test('every paged list has a connection', () => {
  const paged = listProcedures(appRouter).filter(({ meta }) => meta.paged);
  const fields = schema.getQueryType()?.getFields() ?? {};
  expect(paged.length).toBeGreaterThan(2);
  expect(paged.map(fieldNameOf).filter((name) => !fields[`${name}Connection`])).toEqual([]);
});

test('every command has a typed mutation', () => {
  const fields = schema.getMutationType()?.getFields() ?? {};
  expect(Object.keys(COMMANDS).filter((name) => !fields[camelCase(`command_${name}`)])).toEqual([]);
  expect(fields.commandSetChargeLimit?.args.map(({ name, type }) => `${name}: ${type}`)).toContain(
    'percent: Int!',
  );
});

test('what is superseded names what to use', () => {
  const fields = schema.getQueryType()?.getFields() ?? {};
  expect(fields.drive?.deprecationReason).toContain('`findDrive`');
  expect(fields.tirePressureLatest?.deprecationReason).toContain('`findTirePressureLatest`');
  expect(fields.findDrive?.deprecationReason).toBeFalsy();
});
