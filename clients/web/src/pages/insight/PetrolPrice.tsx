import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { FuelUnit, GasPriceStatus } from '@voltrail/client';
import { FormButton, Loaded, optionsOf, useAction, useApi, useFormat } from '../../kit';
import { startOfDay } from './calendar';
import { fuelEconomy } from './fuel-economy';

const UNITS: Record<FuelUnit, string> = {
  litre: 'litre',
  gallon: 'US gallon',
  imperial_gallon: 'imperial gallon',
};

export function PetrolPrice() {
  const format = useFormat();
  const query = useApi('gasPrice.status', {});
  const isAdmin = useApi('users.me', {}).data?.role === 'admin';
  return (
    <Loaded query={query}>
      {(status) => (
        <Stack gap="sm">
          <Text size="sm">
            {status.current_price !== null && status.currency && status.unit
              ? `${format.money(status.current_price, status.currency, 3)} per ${UNITS[status.unit]}${status.source === 'eia' ? ', from the US Energy Information Administration (EIA)' : ''}.`
              : 'No petrol price yet.'}{' '}
            The petrol car does <Economy status={status} />.
          </Text>
          {status.source === 'eia' && status.last_error && (
            <Alert color="red" title="The last price fetch failed">
              {status.last_error}
            </Alert>
          )}
          {isAdmin && <PriceActions status={status} />}
        </Stack>
      )}
    </Loaded>
  );
}

/** Until a price is set, the user's units suggest how petrol is sold. */
function useFuel(status: GasPriceStatus) {
  const distance = useFormat().unit('distance');
  const currency = useApi('settings.get', {}).data?.currency;
  const soldBy = status.unit ?? (distance.label === 'mi' && currency !== 'GBP' ? 'gallon' : 'litre');
  return { soldBy, currency: status.currency ?? currency, economy: fuelEconomy(distance, soldBy) };
}

function Economy({ status }: { status: GasPriceStatus }) {
  const { fromSi, digits, label } = useFuel(status).economy;
  return `${useFormat().number(fromSi(status.litres_per_100km), digits)} ${label}`;
}

function PriceActions({ status }: { status: GasPriceStatus }) {
  const { timezone } = useFormat();
  const { soldBy, currency, economy } = useFuel(status);
  const configure = useAction('gasPrice.configure', { success: 'Petrol settings saved' });
  const poll = useAction('gasPrice.poll', { success: 'Price fetched' });
  return (
    <Group gap="xs">
      <FormButton
        subtle
        label="Set petrol price"
        submitLabel="Save"
        initial={{ unit: soldBy, currency }}
        fields={[
          { name: 'price', label: 'Price', type: 'number', required: true, min: 0.001, max: 1e9 },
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
        initial={{ litres_per_100km: status.litres_per_100km }}
        fields={[
          {
            name: 'litres_per_100km',
            label: 'Consumption',
            type: 'number',
            required: true,
            otherUnit: economy,
            min: 0.5,
            max: 100,
          },
        ]}
        onSubmit={(_, changes) => configure.mutateAsync(changes)}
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
