import { column, entity } from '../../platform/database/index.js';
import type { Problem, Step } from './schema.js';

export const CertificateOrderEntity = entity('certificate_orders', {
  id: column.id(),
  domain: column.text(),
  directory: column.text(),
  /** The last that it reached. */
  step: column.text<Step>(),
  key_authorization: column.text().nullable(),
  failure: column.json<Problem>().nullable(),
  retry_after: column.timestamp().nullable(),
  ended_at: column.timestamp().nullable(),
});
