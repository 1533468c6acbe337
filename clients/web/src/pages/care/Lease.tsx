import { Group, Progress, Text } from '@mantine/core';
import type { LeaseForecastReason, Lease as Terms } from '@voltrail/client';
import {
  ConfirmButton,
  Empty,
  type Format,
  FormButton,
  Loaded,
  Panel,
  Stats,
  useAction,
  useApi,
  useFormat,
} from '../../kit';
import { type CarProps, joined, wholeDistance } from './parts';

const REASONS: Record<LeaseForecastReason, string> = {
  not_begun: 'The lease has not begun.',
  no_start_odometer:
    'There is no forecast without the odometer at the start, which the history does not hold.',
  no_odometer: 'There is no forecast without an odometer reading above the one at the start.',
  too_early: 'The forecast begins after two weeks.',
};

function outlook({ reason, excess_m, forecast_m, allowance_m, days_left }: Terms, format: Format): string {
  if (reason) return REASONS[reason];
  const ends = days_left === 0 ? 'It ended' : 'At this pace it ends';
  return excess_m
    ? `${ends} ${wholeDistance(format, excess_m)} over the allowance.`
    : `${ends} ${wholeDistance(format, allowance_m - (forecast_m ?? 0))} under the allowance.`;
}

function LeaseForm({ vehicle_id, lease }: { vehicle_id: number; lease: Terms | null }) {
  const { label, toSi } = useFormat().unit('distance');
  const currency = useApi('settings.get', {}).data?.currency;
  const set = useAction('lease.set', { success: 'Lease saved' });
  const update = useAction('lease.update', { success: 'Lease saved' });
  const kmPerUnit = toSi(1) / 1000;
  const perKm = (price: number | null | undefined) => price && price / kmPerUnit;
  const price = lease?.excess_price_per_km;
  return (
    <FormButton
      subtle={Boolean(lease)}
      label={lease ? 'Edit' : 'Add a lease'}
      title="Lease"
      submitLabel="Save"
      fields={[
        { name: 'starts_on', label: 'First day', type: 'date', required: true },
        { name: 'ends_on', label: 'Last day', type: 'date', required: true },
        {
          name: 'allowance_m',
          label: 'Allowance',
          type: 'number',
          unit: 'distance',
          min: 1000,
          required: true,
          hint: 'For the whole lease.',
        },
        {
          name: 'start_odometer_m',
          label: 'Odometer at the start',
          type: 'number',
          unit: 'distance',
          min: 0,
          hint: 'Needed if the history begins later.',
        },
        { name: 'price', label: `Price of each extra ${label}`, type: 'number', min: 0, max: 100_000 },
        { name: 'currency', label: 'Currency', type: 'currency' },
      ]}
      initial={{ currency, ...lease, price: price && Number((price * kmPerUnit).toFixed(4)) }}
      onSubmit={({ price: typed, ...values }, { price: changed, ...changes }) =>
        lease
          ? update.mutateAsync({ ...changes, vehicle_id, excess_price_per_km: perKm(changed) })
          : set.mutateAsync({ ...values, vehicle_id, excess_price_per_km: perKm(typed) })
      }
    />
  );
}

function Standing({ lease, mayChange }: { lease: Terms; mayChange: boolean }) {
  const format = useFormat();
  const remove = useAction('lease.delete', { success: 'Lease deleted' });
  const { vehicle_id, driven_m, remaining_m, allowance_m, days_left } = lease;
  const distance = (metres: number | null) => wholeDistance(format, metres);
  const isOver = remaining_m !== null && remaining_m < 0;
  return (
    <Panel title={outlook(lease, format)}>
      {driven_m !== null && (
        <Progress
          size="lg"
          aria-label="Allowance used"
          color={lease.excess_m ? 'orange' : undefined}
          value={Math.min(100, (100 * driven_m) / allowance_m)}
        />
      )}
      <Text size="sm">
        {joined([
          `${distance(allowance_m)} from ${format.date(lease.starts_on)} to ${format.date(lease.ends_on)}`,
          days_left > 0 && `${format.count(days_left, 'day')} left`,
        ])}
      </Text>
      <Stats
        items={[
          {
            label: 'Driven',
            value: distance(driven_m),
            hint: `${distance(lease.allowed_so_far_m)} allowed so far`,
          },
          {
            label: isOver ? 'Over' : 'Left',
            value: distance(remaining_m && Math.abs(remaining_m)),
            hint:
              remaining_m && !isOver && days_left > 0
                ? `${distance(remaining_m / days_left)} a day`
                : undefined,
          },
          { label: 'By the end', value: distance(lease.forecast_m) },
          {
            label: 'Cost of the excess',
            value: format.money(lease.excess_cost, lease.currency),
            hint: lease.excess_price_per_km === null ? 'Unknown without a price' : undefined,
          },
        ]}
      />
      {mayChange && (
        <Group gap="xs" justify="flex-end">
          <LeaseForm vehicle_id={vehicle_id} lease={lease} />
          <ConfirmButton danger question="Delete the lease?" onConfirm={() => remove.mutate({ vehicle_id })}>
            Delete
          </ConfirmButton>
        </Group>
      )}
    </Panel>
  );
}

export function Lease({ vehicle_id, mayChange }: CarProps) {
  return (
    <Loaded query={useApi('lease.get', { vehicle_id })}>
      {(lease) =>
        lease ? (
          <Standing lease={lease} mayChange={mayChange} />
        ) : (
          <>
            <Empty>No lease. With one, this shows whether its allowance will last.</Empty>
            {mayChange && (
              <Group justify="center">
                <LeaseForm vehicle_id={vehicle_id} lease={null} />
              </Group>
            )}
          </>
        )
      }
    </Loaded>
  );
}
