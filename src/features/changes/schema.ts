import { z } from 'zod';
import { defineTopic } from '../../platform/bus/index.js';
import { Id } from '../../platform/procedure/index.js';
import { ChargingSession, Drive, Gap, StateSpan, Trip } from '../history/index.js';
import { Geofence } from '../places/index.js';
import { Alert } from '../rules/index.js';
import { Vehicle } from '../vehicles/index.js';

function changeOf<Type extends string, Record extends z.ZodType>(type: Type, name: string, record: Record) {
  return z
    .object({
      cursor: z.string().describe('Pass it as `after` to go on from this change'),
      type: z.literal(type),
      id: z.int().describe("The record's id, which is unique within its type"),
      vehicle_id: Id.nullable().describe('Null for a record that belongs to no vehicle'),
      record: record.nullable().describe('As it stands now. Null once it is gone or no longer yours'),
    })
    .meta({ id: `${name}Changed`, description: `The news that one ${type} was made, changed or removed` });
}

export const RecordChange = z
  .discriminatedUnion('type', [
    changeOf('vehicle', 'Vehicle', Vehicle),
    changeOf('drive', 'Drive', Drive),
    changeOf('charge', 'Charge', ChargingSession),
    changeOf('gap', 'Gap', Gap),
    changeOf('state', 'State', StateSpan),
    changeOf('trip', 'Trip', Trip),
    changeOf('alert', 'Alert', Alert),
    changeOf('geofence', 'Geofence', Geofence),
  ])
  .meta({ id: 'RecordChange', description: 'The news that one record was made, changed or removed' });
export type RecordChange = z.infer<typeof RecordChange>;
export type RecordType = RecordChange['type'];

export const RECORD_TYPES: RecordType[] = RecordChange.options.map(({ shape }) => shape.type.value);
export const RecordType = z
  .enum(RECORD_TYPES)
  .meta({ id: 'RecordType', description: 'A kind of record that the change feed carries' });

/** States outnumber all other records, and few copies want them. */
export const USUAL_TYPES: RecordType[] = RECORD_TYPES.filter((type) => type !== 'state');

export const ChangePage = z
  .object({
    changes: z.array(RecordChange).describe('Oldest first. Fewer than `limit` means that you are up to date'),
    next: z.string().describe('Pass it as `after` in the next call'),
  })
  .meta({ id: 'ChangePage', description: 'One page of the change feed' });
export type ChangePage = z.infer<typeof ChangePage>;

/** The feed has grown. */
export const changesPublished = defineTopic('changesPublished');
