import { BigIntType, defineEntity } from '@mikro-orm/postgresql';
import { timestamp } from '../../../platform/database/index.js';

export const DeadLetterEntity = defineEntity({
  name: 'DeadLetter',
  tableName: 'dead_letters',
  properties: (p) => ({
    id: p.type(new BigIntType('number')).$type<number>().primary(),
    vin: p.text().nullable(),
    topic: p.text(),
    code: p.text(),
    reason: p.text(),
    payload: p.blob().$type<Buffer>(),
    received_at: timestamp(),
  }),
});
