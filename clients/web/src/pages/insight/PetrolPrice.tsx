import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { FuelUnit, GasPriceStatus } from '@voltrail/client';
import { FormButton, Loaded, optionsOf, useAction, useApi, useFormat } from '../../kit';
import { startOfDay } from './calendar';

const UNITS: Record<FuelUnit, string> = {
  litre: 'litre',
  gallon: 'US gallon',
  imperial_gallon: 'imperial gallon',
};

/** Miles per gallon from litres per 100 km, and the other way round. The gallon is that of the price. */
function mpg(figure: number, { unit }: GasPriceStatus): number {
  return (unit === 'gallon' || unit === null ? 235.215 : 282.481) / figure;
}

export function PetrolPrice() {
  const format = useFormat();
  const query = useApi('gasPrice.status', {});
  const inMiles = format.unit('distance').label === 'mi';
  const isAdmin = useApi('users.me', {}).data?.role === 'admin';
  return (
    <Loaded query={query}>
      {(status) => (
        <Stack gap="sm">
          <Text size="sm">
            {status.current_price !== null && status.currency && status.unit
              ? `${format.money(status.current_price, status.currency)} per ${UNITS[status.unit]}${status.source === 'eia' ? ', from the US Energy Information Administration (EIA)' : ''}.`
              : 'No petrol price yet.'}{' '}
            The petrol car{' '}
            {inMiles
              ? `does ${format.number(mpg(status.litres_per_100km, status))} mpg`
              : `uses ${format.number(status.litres_per_100km, 1)} L/100 km`}
            .
          </Text>
          {status.source === 'eia' && status.last_error && (
            <Alert color="red" title="The last price fetch failed">
              {status.last_error}
            </Alert>
          )}
          {isAdmin && <PriceActions status={status} inMiles={inMiles} />}
        </Stack>
      )}
    </Loaded>
  );
}

function PriceActions({ status, inMiles }: { status: GasPriceStatus; inMiles: boolean }) {
  const { timezone } = useFormat();
  const settings = useApi('settings.get', {}).data;
  const configure = useAction('gasPrice.configure', { success: 'Petrol settings saved' });
  const convert = (figure: number): number => (inMiles ? mpg(figure, status) : figure);
  const poll = useAction('gasPrice.poll', { success: 'Price fetched' });
  return (
    <Group gap="xs">
      <FormButton
        subtle
        label="Set petrol price"
        submitLabel="Save"
        initial={{
          unit: status.unit ?? (inMiles ? 'gallon' : 'litre'),
          currency: status.currency ?? settings?.currency,
        }}
        fields={[
          { name: 'price', label: 'Price', type: 'number', min: 0.001, max: 1e9, required: true },
          {
            name: 'currency',
            label: 'Currency',
            type: 'currency',
            required: true,
            hint: 'The currency of your charging costs.',
          },
          {
            name: 'unit',
            label: 'Per',
            type: 'select',
            required: true,
            options: optionsOf(UNITS),
          },
          {
            name: 'recorded_at',
            label: 'In effect from',
            type: 'date',
            hint: 'Now if empty. Choose an earlier day to price past drives.',
          },
        ]}
        onSubmit={({ recorded_at: day, ...price }) =>
          configure.mutateAsync({
            ...price,
            recorded_at: day && startOfDay(day, timezone),
          })
        }
      />
      <FormButton
        subtle
        label="Set petrol consumption"
        submitLabel="Save"
        initial={{ figure: Number(convert(status.litres_per_100km).toFixed(1)) }}
        fields={[
          {
            name: 'figure',
            label: inMiles
              ? `Miles per ${status.unit === 'gallon' || status.unit === null ? UNITS.gallon : UNITS.imperial_gallon}`
              : 'Litres per 100 km',
            min: inMiles ? 3 : 0.5,
            max: inMiles ? 400 : 100,
            type: 'number',
            required: true,
          },
        ]}
        onSubmit={({ figure }) => configure.mutateAsync({ litres_per_100km: convert(figure) })}
      />
      {status.api_key_set &&
        (status.source === 'eia' ? (
          <Button variant="subtle" loading={poll.isPending} onClick={() => poll.mutate({})}>
            Fetch from EIA now
          </Button>
        ) : (
          <Button
            variant="subtle"
            loading={configure.isPending}
            onClick={() => configure.mutate({ source: 'eia', enabled: true })}
          >
            Use EIA prices
          </Button>
        ))}
    </Group>
  );
}
