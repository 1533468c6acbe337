import { Alert, Anchor, Button, Group, Text } from '@mantine/core';
import type { PriceFeed, PriceSource } from '@voltrail/client';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import { PriceChart } from '../../charts';
import {
  ConfirmButton,
  type Format,
  FormButton,
  IfMayChange,
  instantAt,
  Loaded,
  Panel,
  useAction,
  useApi,
  useFormat,
  useNow,
  wallClock,
} from '../../kit';
import { AddTariff, exactPrice, type TariffList, TariffTable } from '../places/Tariffs';
import { areaName } from './areas';
import { editFields, feedChange } from './feed-form';
import { PushHelp } from './PushHelp';

const DAY_MS = 86_400_000;

const iso = (ms: number): string => new Date(ms).toISOString();

function TodayAndTomorrow({ feed }: { feed: PriceFeed }): ReactNode {
  const { timezone } = useFormat();
  const today = Date.parse(wallClock(useNow(), timezone).slice(0, 10));
  const [from, to] = [instantAt(today, timezone), instantAt(today + 2 * DAY_MS, timezone)];
  const input = { price_feed_id: feed.id, from: iso(from), to: iso(to) };
  const prices = useApi('priceFeeds.prices', input, { refetchMs: 60_000 });
  const { refetch } = prices;
  // Tomorrow's prices are drawn as soon as the feed says that it has them.
  useEffect(
    () => void (feed.last_price_at && refetch({ cancelRefetch: false })),
    [feed.last_price_at, refetch],
  );
  return (
    <Loaded query={prices} empty="It has no prices for today or tomorrow.">
      {(rows) => (
        <PriceChart
          currency={feed.currency}
          prices={rows.map(({ start, end, retail_per_kwh }) => ({
            start: iso(Math.max(Date.parse(start), from)),
            end: iso(Math.min(Date.parse(end), to)),
            price_per_kwh: retail_per_kwh,
          }))}
        />
      )}
    </Loaded>
  );
}

function coverage(feed: PriceFeed, format: Format): string {
  const { first_price_at: first, last_price_at: last, fetched_at } = feed;
  if (first && last) {
    const checked = fetched_at ? ` Checked ${format.ago(fetched_at)}.` : '';
    return `Covers ${format.date(first)} to ${format.dateTime(last)}.${checked}`;
  }
  return feed.source === 'push' || fetched_at || feed.error ? 'No prices yet.' : 'Fetching the first prices…';
}

export function FeedCard({ feed, source }: { feed: PriceFeed; source: PriceSource }): ReactNode {
  const format = useFormat();
  const { id: price_feed_id, name, currency } = feed;
  const update = useAction('priceFeeds.update', { success: 'Feed saved' });
  const refresh = useAction('priceFeeds.refresh', { success: 'Asked for new prices' });
  const remove = useAction('priceFeeds.delete', { success: 'Feed deleted', removes: { price_feed_id } });
  const places = useApi('geofences.list').data?.filter((place) => place.price_feed_id === price_feed_id);
  const placeNames = places?.map((place) => place.name).join(', ');
  const isPushed = feed.source === 'push';
  const surcharges: TariffList = {
    noun: 'surcharge',
    tariffs: feed.surcharges ?? [],
    save: (next) => update.mutateAsync({ price_feed_id, surcharges: next }),
  };
  const facts = [
    isPushed ? 'Sent by you' : source.label !== name && source.label,
    feed.area && areaName(feed.area),
    feed.product,
    feed.surcharge_per_kwh !== 0 && `${exactPrice(feed.surcharge_per_kwh, currency, format)} surcharge`,
    feed.tax_rate !== 0 && `${format.number(feed.tax_rate * 100, 2)}% tax`,
    placeNames && `Used at ${placeNames}`,
  ];
  const isBare = !isPushed && !source.retail && !feed.surcharge_per_kwh && !feed.surcharges && !feed.tax_rate;
  return (
    <Panel title={name}>
      <Text size="sm">{facts.filter(Boolean).join(' · ')}</Text>
      {feed.error && (
        <Alert color="orange" role="note" p="xs" style={{ overflowWrap: 'anywhere' }}>
          {feed.error}
        </Alert>
      )}
      {feed.last_price_at && <TodayAndTomorrow feed={feed} />}
      <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
        {coverage(feed, format)} {feed.notice}
      </Text>
      {isBare && (
        <Text size="sm">
          These are wholesale prices. Add the surcharge and tax from your bill under Edit.
        </Text>
      )}
      <TariffTable {...surcharges} label={`Surcharges of ${name}`} currency={currency} />
      <IfMayChange>
        {places?.length === 0 && (
          <Text size="sm">
            To price your charges with it, edit a place under{' '}
            <Anchor component={Link} href="/places" inherit underline="always">
              Places
            </Anchor>{' '}
            and choose this feed.
          </Text>
        )}
        {isPushed && <PushHelp feed={feed} />}
        <Group gap="xs">
          <FormButton
            subtle
            label="Edit"
            title={`Edit ${name}`}
            fields={editFields(feed, source)}
            initial={{
              ...feed,
              surcharge_per_kwh: feed.surcharge_per_kwh || null,
              tax_rate: feed.tax_rate || null,
            }}
            submitLabel="Save"
            onSubmit={(_, changes) => update.mutateAsync({ ...feedChange(changes), price_feed_id })}
          />
          <AddTariff {...surcharges} />
          {!isPushed && (
            <Button
              variant="subtle"
              size="xs"
              loading={refresh.isPending}
              onClick={() => refresh.mutate({ price_feed_id })}
            >
              Fetch now
            </Button>
          )}
          <ConfirmButton
            danger
            question={`Delete ${name} and its prices?${placeNames ? ` Charges at ${placeNames} will be priced again without it.` : ''}`}
            onConfirm={() => remove.mutate({ price_feed_id })}
          >
            Delete
          </ConfirmButton>
        </Group>
      </IfMayChange>
    </Panel>
  );
}
