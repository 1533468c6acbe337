import { Button, Group, Stack, Text } from '@mantine/core';
import type { Geofence } from '@voltrail/client';
import type { ReactNode } from 'react';
import { DeleteButton, IfMayChange, Panel, useAction, useApi, useFormat } from '../../kit';
import { AddTariff, exactPrice, type TariffList, TariffTable } from './Tariffs';

type Props = { geofence: Geofence; others: Geofence[]; onEdit: () => void };

export function GeofenceCard({ geofence, others: heirs, onEdit }: Props): ReactNode {
  const format = useFormat();
  const update = useAction('geofences.update', { success: 'Geofence saved' });
  const remove = useAction('geofences.delete', {
    success: 'Geofence deleted',
    removes: { geofence_id: geofence.id },
  });
  const hasFeed = geofence.price_feed_id !== null;
  const feeds = useApi('priceFeeds.list', {}, { enabled: hasFeed }).data;
  const feed = feeds?.find(({ id }) => id === geofence.price_feed_id);
  const currency = feed?.currency ?? geofence.currency;
  const geofence_id = geofence.id;
  const list: TariffList = {
    noun: 'tariff',
    tariffs: geofence.tariffs ?? [],
    save: (tariffs) => update.mutateAsync({ geofence_id, tariffs }),
  };
  const per = (what: string, amount: number | null): string | false =>
    amount !== null && `${exactPrice(amount, currency, format)} per ${what}`;
  const length = format.unit('elevation');
  const facts = [
    `${format.number(length.fromSi(geofence.radius), 0)} ${length.label} radius`,
    hasFeed ? `Prices from ${feed?.name ?? 'a feed'}` : per('kWh', geofence.cost_per_kwh),
    per('solar kWh', geofence.solar_cost_per_kwh),
    per('minute', geofence.cost_per_minute),
    per('session', geofence.session_fee),
  ];
  return (
    <Panel title={geofence.name}>
      <Stack gap="sm">
        <Text size="sm">{facts.filter(Boolean).join(' · ')}</Text>
        {!hasFeed && <TariffTable {...list} label={`Tariffs at ${geofence.name}`} currency={currency} />}
        <IfMayChange>
          <Group gap="xs">
            <Button variant="subtle" size="xs" onClick={onEdit}>
              Edit
            </Button>
            {!hasFeed && <AddTariff {...list} />}
            <DeleteButton
              of={{ geofence_id }}
              question={`Delete ${geofence.name}? Its drives and charges stay, without its name and prices.`}
              others={heirs.map(({ id, name }) => ({ value: id, label: name }))}
              onDelete={(move_to) => remove.mutateAsync({ geofence_id, move_to })}
            />
          </Group>
        </IfMayChange>
      </Stack>
    </Panel>
  );
}
