import { isDeepStrictEqual } from 'node:util';
import { defineError } from '../../../domain/errors.js';
import { type Markup, retailPeriods } from '../../../domain/tariffs/market.js';
import type { PricePeriod } from '../../../domain/tariffs/periods.js';
import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { PriceFeedEntity, type PriceFeedRow } from '../entities.js';
import { fetchSoon } from '../fetching/fetch.js';
import type { Needs } from '../needs.js';
import { ALL_TIME, announce, noteChange } from './changes.js';
import { assertMayChoose, assertToken, choose, difference } from './choice.js';
import { readPushed } from './pushed.js';
import {
  type OwnedPriceFeed,
  type PriceFeedInput,
  type PushedPrice,
  priceFeed,
  toPriceFeed,
} from './schema.js';
import { lockFeed, mergePrices, readPrices } from './stored-prices.js';

const MOST_FEEDS = 20;
const tooMany = defineError('TOO_MANY_PRICE_FEEDS', 409, `A user may have ${MOST_FEEDS} price feeds.`);
const notFetched = defineError(
  'PRICE_FEED_NOT_FETCHED',
  409,
  'This feed has no source to ask: its prices are pushed.',
);

const NEVER_FETCHED = { progress: null, fetched_at: null, error: null, notice: null };

const markupOf = (feed: Markup): unknown[] => [feed.surcharge_per_kwh, feed.surcharges, feed.tax_rate];

export class PriceFeeds {
  constructor(private readonly needs: Needs) {}

  async get(id: number): Promise<OwnedPriceFeed | undefined> {
    const row = await this.needs.db.em().findOne(PriceFeedEntity, id);
    return row ? toPriceFeed(row) : undefined;
  }

  async ofOwner(owner_id: number): Promise<OwnedPriceFeed[]> {
    const rows = await this.needs.db.em().find(PriceFeedEntity, { owner_id }, { orderBy: { id: 'asc' } });
    return rows.map(toPriceFeed);
  }

  /** What a kWh costs, with surcharge and tax. The periods cover the span exactly, and a hole has no price. */
  async retail(
    id: number,
    from: Micros,
    to: Micros,
    { forecasts }: { forecasts: boolean },
  ): Promise<PricePeriod[]> {
    const { db, settings } = this.needs;
    const feed = await this.get(id);
    if (!feed) return [{ from, to, perKwh: null }];
    // An instant has the price of the interval that holds it.
    const span = { from, to: Math.max(to, from + 1) };
    const prices = (await readPrices(db, id, span)).filter(({ forecast }) => forecasts || !forecast);
    const periods = retailPeriods(prices, feed, await settings.timezoneOf(feed.owner_id), span);
    return to > from ? periods : periods.map((period) => ({ ...period, to }));
  }

  async create(ownerId: number, input: PriceFeedInput): Promise<OwnedPriceFeed> {
    assertToken(input.source, input.token);
    return this.needs.db.transaction((tx) => this.add(tx, ownerId, input));
  }

  /** As `create`, but a token may be lacking, as in an import. The feed's `error` then asks for it. */
  async add(tx: Sql, owner_id: number, input: PriceFeedInput): Promise<OwnedPriceFeed> {
    const { name, source, currency, surcharge_per_kwh, surcharges, tax_rate } = input;
    const choice = choose({ source, currency, options: {} }, input);
    if ((await tx.em().count(PriceFeedEntity, { owner_id })) >= MOST_FEEDS) throw tooMany();
    const token = input.token ? this.needs.secrets.seal(input.token) : null;
    const markup = { surcharge_per_kwh, surcharges, tax_rate };
    const row = await tx.insert(PriceFeedEntity, { owner_id, name, ...choice, token, ...markup });
    await fetchSoon(this.needs, tx, row);
    return toPriceFeed(row);
  }

  async update(id: number, edit: Partial<PriceFeedInput>): Promise<OwnedPriceFeed> {
    const { name, surcharge_per_kwh, surcharges, tax_rate } = edit;
    await this.change(id, async (tx, old) => {
      const choice = choose(old, edit);
      assertMayChoose(old, choice);
      // One source's token is never sent to another.
      const keepsToken = edit.token === undefined && choice.source === old.source;
      if (!keepsToken) assertToken(choice.source, edit.token);
      const token = keepsToken ? old.token : edit.token ? this.needs.secrets.seal(edit.token) : null;
      const moves = difference(old, choice) !== undefined;
      const changes = {
        name,
        ...choice,
        token,
        surcharge_per_kwh,
        surcharges,
        tax_rate,
        ...(moves && NEVER_FETCHED),
      };
      const [row = priceFeed.missing()] = await tx.update(PriceFeedEntity, { id }, changes);
      if (moves || token !== old.token) await fetchSoon(this.needs, tx, row);
      const reprices = moves || !isDeepStrictEqual(markupOf(old), markupOf(row));
      return reprices ? noteChange(this.needs, tx, row, ALL_TIME) : undefined;
    });
    return this.existing(id);
  }

  delete(id: number): Promise<void> {
    return this.change(id, async (tx, feed) => {
      await tx.em().nativeDelete(PriceFeedEntity, id);
      return noteChange(this.needs, tx, feed, ALL_TIME);
    });
  }

  async putPrices(id: number, rows: readonly PushedPrice[]): Promise<OwnedPriceFeed> {
    const prices = readPushed(rows);
    await this.change(id, (tx, feed) => mergePrices(this.needs, tx, feed, prices));
    return this.existing(id);
  }

  async refresh(id: number): Promise<OwnedPriceFeed> {
    await this.change(id, async (tx, feed) => {
      if (feed.source === 'push') throw notFetched();
      await fetchSoon(this.needs, tx, feed);
      return undefined;
    });
    return this.existing(id);
  }

  async existing(id: number): Promise<OwnedPriceFeed> {
    return (await this.get(id)) ?? priceFeed.missing();
  }

  /** Resolves when costs and plans have followed the change that the work noted. */
  private async change(
    id: number,
    work: (tx: Sql, feed: PriceFeedRow) => Promise<number | undefined>,
  ): Promise<void> {
    const noted = await this.needs.db.transaction(async (tx) =>
      work(tx, (await lockFeed(tx, id)) ?? priceFeed.missing()),
    );
    await announce(this.needs, noted);
  }
}
