import { Alert, Anchor, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ChargingSession } from '@voltrail/client';
import { Link, useParams } from 'wouter';
import {
  ConfirmButton,
  Form,
  Loaded,
  Page,
  Panel,
  Stats,
  useAction,
  useApi,
  useFormat,
  useLevel,
  VehicleName,
} from '../../kit';
import { MapView } from '../../map';
import { RepairPanel } from '../data/RepairActions';
import { ChargeSummary } from '../helix/Summary';
import { ChargeBill } from './ChargeBill';
import { ChargeCharts } from './ChargeCharts';
import { COST_SOURCES } from './costLabels';
import { levelChange } from './figures';

export default function Charge() {
  const { id } = useParams<{ id: string }>();
  const format = useFormat();
  const query = useApi('charging.get', { session_id: Number(id) });
  const found = query.data;
  const isOwner = useLevel(found?.vehicle_id) === 'owner';
  return (
    <Page
      title={found?.place ? `Charge at ${found.place}` : 'Charge'}
      subtitle={
        found && (
          <>
            <VehicleName id={found.vehicle_id} /> · {format.dateTime(found.started_at)}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(charge) => (
          <Stack key={charge.id}>
            <Stats
              items={[
                {
                  label: 'Energy added',
                  value: format.energy(charge.energy_added_wh),
                  hint: charge.energy_source && charge.energy_source !== 'counter' ? 'Estimated' : undefined,
                },
                { label: 'Drawn from the grid', value: format.energy(charge.energy_drawn_wh) },
                { label: 'Battery', value: levelChange(charge) },
                {
                  label: 'Duration',
                  value: format.duration(charge.duration_s),
                  hint: charge.ended_at ? undefined : 'Still charging',
                },
                {
                  label: 'Peak power',
                  value: format.power(charge.max_power_w),
                  hint: charge.charger_type?.toUpperCase(),
                },
                {
                  label: 'Cost',
                  value: format.money(charge.cost, charge.currency ?? undefined),
                  hint: charge.cost_source ? COST_SOURCES[charge.cost_source] : undefined,
                },
              ]}
            />
            {charge.cost_note === 'prices_missing' && (
              <Alert color="orange" role="note">
                This charge has no cost yet, because the place’s feed lacks prices for part of it. It gets one
                when they arrive.{' '}
                {isOwner && (
                  <Anchor component={Link} href="/prices" inherit c="inherit" underline="always">
                    See the feed
                  </Anchor>
                )}
              </Alert>
            )}
            {charge.plugged_in_at && charge.plugged_in_at !== charge.started_at && (
              <Text size="sm" c="dimmed">
                The car has stayed plugged in since the charge of {format.dateTime(charge.plugged_in_at)},
                which pays any fee per session.
              </Text>
            )}
            <ChargeSummary id={charge.id} />
            <Readings charge={charge} />
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              {isOwner && <TypedCost charge={charge} />}
              <ChargeBill charge={charge} />
              {charge.latitude !== null && charge.longitude !== null && (
                <Panel title="Location">
                  <MapView
                    label="Location of the charge"
                    height={240}
                    markers={[
                      {
                        id: charge.id,
                        kind: 'charge',
                        latitude: charge.latitude,
                        longitude: charge.longitude,
                        label: charge.place ?? 'Charger',
                      },
                    ]}
                  />
                </Panel>
              )}
            </SimpleGrid>
            <RepairPanel kind="charge" record={charge} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}

function Readings({ charge }: { charge: ChargingSession }) {
  const readings = useApi(
    'charging.telemetry',
    { session_id: charge.id, points: 1000 },
    { refetchMs: charge.ended_at ? undefined : 10_000 },
  );
  const empty = charge.inferred
    ? 'This charge was inferred: the battery gained energy while no data arrived.'
    : 'No readings were recorded for this charge.';
  return (
    <Loaded query={readings} empty={empty}>
      {(rows) => <ChargeCharts charge={charge} readings={rows} />}
    </Loaded>
  );
}

function TypedCost({ charge }: { charge: ChargingSession }) {
  const save = useAction('costs.set', { success: 'Cost updated' });
  return (
    <Panel
      title="Cost"
      actions={
        charge.cost_source === 'manual' && (
          <ConfirmButton
            question="Go back to the billed or computed cost?"
            onConfirm={() => save.mutate({ session_id: charge.id, cost: null })}
          >
            Remove typed cost
          </ConfirmButton>
        )
      }
    >
      <Form
        key={charge.cost_source}
        fields={[
          {
            name: 'cost',
            label: 'Amount paid',
            type: 'number',
            required: true,
            min: 0,
            hint: 'Replaces the billed or computed cost',
          },
          { name: 'currency', label: 'Currency', type: 'currency' },
        ]}
        initial={{ cost: charge.cost, currency: charge.currency }}
        submitLabel="Save cost"
        onSubmit={(values) => save.mutateAsync({ ...values, session_id: charge.id })}
      />
    </Panel>
  );
}
