import { z } from 'zod';
import { formatTimestamp } from '../../../domain/time.js';
import { can, Message, paging, procedure, router, Timestamp } from '../../../platform/procedure/index.js';
import { dateRange, FLEET, fleetFilter, resolveDates } from '../../accounts/index.js';
import { configure, pollNow, priceHistory, statusOf } from './prices.js';
import { savingsAgainstPetrol } from './savings.js';
import { GasPrice, GasPriceChange, GasPriceStatus, Savings } from './schema.js';

const tag = 'Gas Price';

export const gasPriceRouter = router({
  status: procedure({
    tag,
    summary: 'Get the gas price and its source',
    route: 'GET /gas-price/status',
    access: can.read(),
  })
    .output(GasPriceStatus)
    .query(({ ctx }) => statusOf(ctx.services)),

  history: procedure({
    tag,
    summary: 'List gas prices, newest first',
    route: 'GET /gas-price/history',
    access: can.read(),
  })
    .input(z.object(paging()))
    .output(z.array(GasPrice))
    .query(({ ctx, input }) => priceHistory(ctx.services, input.limit, input.offset)),

  savings: procedure({
    tag,
    summary: 'Get the savings against a petrol car',
    route: 'GET /gas-price/savings',
    access: can.read(...FLEET),
  })
    .input(
      z.object({ ...fleetFilter, ...dateRange, litres_per_100km: GasPriceChange.shape.litres_per_100km }),
    )
    .output(Savings)
    .query(async ({ ctx, input }) =>
      savingsAgainstPetrol(ctx, {
        ...input,
        ...(await resolveDates(ctx.services.settings, ctx.caller, input)),
      }),
    ),

  poll: procedure({
    tag,
    summary: 'Fetch the gas price now',
    route: 'POST /gas-price/poll',
    access: can.administer('write'),
  })
    .output(GasPrice.extend({ updated_at: Timestamp }).meta({ id: 'GasPricePoll' }))
    .mutation(async ({ ctx: { services } }) => ({
      ...(await pollNow(services)),
      updated_at: formatTimestamp(services.clock.now()),
    })),

  toggle: procedure({
    tag,
    summary: 'Turn scheduled polling on or off',
    route: 'POST /gas-price/toggle',
    access: can.administer('write'),
  })
    .output(z.object({ enabled: z.boolean() }).meta({ id: 'GasPriceToggle' }))
    .mutation(async ({ ctx }) => {
      const [row] = (await ctx.services.db.query(
        'update gas_price_config set enabled = not enabled returning enabled',
      )) as [{ enabled: boolean }];
      return row;
    }),

  configure: procedure({
    tag,
    summary: 'Choose the source, or type a price',
    route: 'PUT /gas-price/config',
    access: can.administer('write'),
  })
    .input(GasPriceChange)
    .output(Message)
    .mutation(async ({ ctx, input }) => {
      await configure(ctx.services, input);
      return { message: 'Gas price settings saved.' };
    }),
});
