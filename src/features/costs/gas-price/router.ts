import { z } from 'zod';
import { savingsOf } from '../../../domain/fuel.js';
import {
  can,
  cursorPaging,
  Message,
  type Procedures,
  period,
  procedureWith,
  Timestamp,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { dateRange, FLEET, fleetFilter, resolveDates } from '../../accounts/index.js';
import { pricedDrives } from '../matching.sql.js';
import type { Needs } from '../needs.js';
import { configure, type GasPriceNeeds, pollNow, priceHistory, statusOf, togglePolling } from './prices.js';
import { GasPrice, GasPriceChange, GasPriceStatus, Savings } from './schema.js';

const procedure = procedureWith({ tag: 'Gas Price' });

export const gasPriceRouter = (needs: GasPriceNeeds & Needs<'settings'>): Procedures => ({
  status: procedure({
    summary: 'Get the gas price and its source',
    route: 'GET /gas-price/status',
    access: can.read(),
  })
    .output(GasPriceStatus)
    .query(() => statusOf(needs)),

  history: procedure({
    summary: 'List gas prices, newest first',
    route: 'GET /gas-price/history',
    paged: true,
    access: can.read(),
  })
    .input(z.object({ ...cursorPaging(), ...period }))
    .output(z.array(GasPrice))
    .query(({ ctx, input }) => priceHistory(needs.db, input, ctx)),

  savings: procedure({
    summary: 'Get the savings against a petrol car',
    route: 'GET /gas-price/savings',
    access: can.read(...FLEET),
  })
    .input(
      z.object({ ...fleetFilter, ...dateRange, litres_per_100km: GasPriceChange.shape.litres_per_100km }),
    )
    .output(Savings)
    .query(async ({ ctx: { caller }, input: question }) => {
      const { db, settings } = needs;
      const period = await resolveDates(settings, caller, question);
      const vehicleIds = visibleVehicleIds(caller, question.vehicle_id);
      const prices = await settings.of(caller.userId);
      const { litres, groups } = await pricedDrives(db, vehicleIds, { ...question, ...period }, prices);
      const savings = savingsOf(groups);
      const count = (rows: { drives: number }[]): number => rows.reduce((sum, row) => sum + row.drives, 0);
      const only = savings.length === 1 ? savings[0] : undefined;
      return {
        litres_per_100km: litres,
        drives: count(groups),
        uncompared_drives: count(groups) - count(savings),
        saved: only?.saved ?? null,
        currency: only?.currency ?? null,
        savings,
      };
    }),

  poll: procedure({
    summary: 'Fetch the gas price now',
    route: 'POST /gas-price/poll',
    access: can.administer('write'),
  })
    .output(
      GasPrice.extend({ updated_at: Timestamp }).meta({
        id: 'GasPricePoll',
        description: 'The fuel price that was just fetched',
      }),
    )
    .mutation(() => pollNow(needs)),

  toggle: procedure({
    summary: 'Turn scheduled polling on or off',
    route: 'POST /gas-price/toggle',
    access: can.administer('write'),
  })
    .output(
      z
        .object({ enabled: z.boolean() })
        .meta({ id: 'GasPriceToggle', description: 'Whether fuel prices are fetched' }),
    )
    .mutation(() => togglePolling(needs.db)),

  configure: procedure({
    summary: 'Choose the source, or type a price',
    route: 'PUT /gas-price/config',
    access: can.administer('write'),
  })
    .input(GasPriceChange)
    .output(Message)
    .mutation(async ({ input }) => {
      await configure(needs, input);
      return { message: 'Gas price settings saved.' };
    }),
});
