import type { FuelUnit } from '../../domain/fuel.js';
import type { BilledFee } from '../../domain/tariffs/bill.js';
import { column, entity } from '../../platform/database/index.js';
import { VehicleEntity } from '../../signals/index.js';

export const BilledChargeEntity = entity('billed_charges', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  session: column.text().primary(),
  started_at: column.timestamp(),
  ended_at: column.timestamp(),
  amount: column.double(),
  currency: column.text(),
  site_name: column.text().nullable(),
  energy_wh: column.double().nullable(),
  fees: column.json<BilledFee[]>().nullable(),
});

export const CostProgressEntity = entity('cost_progress', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  priced_with: column.text().nullable(),
  bills_fetched_at: column.timestamp().nullable(),
});

export const StaleCostEntity = entity('stale_costs', {
  id: column.bigint().primary().autoincrement(),
  vehicle_id: column.reference(VehicleEntity),
  from_ts: column.bigint(),
  to_ts: column.bigint(),
  settles_at: column.bigint(),
});

export const SolarFlowEntity = entity('solar_flows', {
  vehicle_id: column.reference(VehicleEntity).primary(),
  starts_at: column.timestamp().primary(),
  ends_at: column.timestamp(),
  energy_wh: column.double(),
});

export const GasPriceConfigEntity = entity('gas_price_config', {
  singleton: column.boolean().primary().default(true),
  enabled: column.boolean().default(true),
  source: column.text<'eia' | 'manual'>().default('eia'),
  litres_per_100km: column.double().default(8),
  last_poll: column.timestamp().nullable(),
  last_error: column.text().nullable(),
});

export const GasPriceEntity = entity('gas_prices', {
  source: column.text<'eia' | 'manual'>().primary(),
  recorded_at: column.timestamp().primary(),
  price: column.double(),
  unit: column.text<FuelUnit>(),
  currency: column.text(),
});
