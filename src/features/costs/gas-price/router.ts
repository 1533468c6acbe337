import { z } from 'zod';
import {
  can,
  Message,
  type Procedures,
  paging,
  procedureWith,
  Timestamp,
} from '../../../platform/procedure/index.js';
import { dateRange, FLEET, fleetFilter } from '../../accounts/index.js';
import type { Needs } from '../needs.js';
import { configure, type GasPriceNeeds, pollNow, priceHistory, statusOf, togglePolling } from './prices.js';
import { savingsAgainstPetrol } from './savings.js';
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
    access: can.read(),
  })
    .input(z.object(paging()))
    .output(z.array(GasPrice))
    .query(({ input }) => priceHistory(needs.db, input.limit, input.offset)),

  savings: procedure({
    summary: 'Get the savings against a petrol car',
    route: 'GET /gas-price/savings',
    access: can.read(...FLEET),
  })
    .input(
      z.object({ ...fleetFilter, ...dateRange, litres_per_100km: GasPriceChange.shape.litres_per_100km }),
    )
    .output(Savings)
    .query(({ ctx, input }) => savingsAgainstPetrol(needs, ctx.caller, input)),

  poll: procedure({
    summary: 'Fetch the gas price now',
    route: 'POST /gas-price/poll',
    access: can.administer('write'),
  })
    .output(GasPrice.extend({ updated_at: Timestamp }).meta({ id: 'GasPricePoll' }))
    .mutation(() => pollNow(needs)),

  toggle: procedure({
    summary: 'Turn scheduled polling on or off',
    route: 'POST /gas-price/toggle',
    access: can.administer('write'),
  })
    .output(z.object({ enabled: z.boolean() }).meta({ id: 'GasPriceToggle' }))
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
