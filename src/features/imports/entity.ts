import { BigIntType, defineEntity } from '@mikro-orm/postgresql';
import { timestamp } from '../../platform/database/index.js';

export const ImportEntity = defineEntity({
  name: 'Import',
  tableName: 'imports',
  properties: (p) => {
    const count = p.type(new BigIntType('number')).$type<number>();
    return {
      id: p.integer().primary(),
      owner_id: p.integer().nullable(),
      name: p.text(),
      accepted: count,
      duplicates: count,
      refused: count,
      started_at: timestamp(),
      finished_at: timestamp().nullable(),
    };
  },
});
