import { Alert, Button, Group, Stack } from '@mantine/core';
import type { BatteryReport, CapacityReason, OriginalCapacitySource } from '@voltrail/client';
import { FormButton, Loaded, Stats, useAction, useApi, useFormat, useLevel } from '../../kit';

const REASONS: Record<CapacityReason, string> = {
  no_charges: 'Capacity is measured while the car charges, and there is no charge to measure yet.',
  no_usable_charges: 'No charge could be used to measure the capacity. Long charges measure it best.',
  too_uncertain: 'The estimate is still too uncertain to show. More long charges will narrow it.',
};

const SOURCES: Record<OriginalCapacitySource, string> = {
  user: 'Your figure',
  first_charges: 'From the first recorded charges',
};

function healthHint({ original_source, health_score, pack_changed_at }: BatteryReport): string {
  if (original_source === 'user') return 'Of the capacity when new';
  if (health_score === null) return 'Unknown without the capacity when new';
  return pack_changed_at ? 'Since the pack changed' : 'Since recording began';
}

export function BatteryHealth({ vehicleId }: { vehicleId: number }) {
  const format = useFormat();
  const query = useApi('battery.report', { vehicle_id: vehicleId });
  const mayChange = useLevel(vehicleId) === 'owner';
  const setOriginal = useAction('battery.setOriginal', { success: 'Capacity when new saved' });
  return (
    <Loaded query={query}>
      {(report) => (
        <Stack>
          <Stats
            items={[
              {
                label: 'Health',
                value: format.percent(report.health_score),
                hint: healthHint(report),
              },
              {
                label: 'Capacity now',
                value: format.energy(report.current_capacity_wh),
                hint:
                  report.uncertainty_wh === null
                    ? undefined
                    : `± ${format.energy(report.uncertainty_wh)}, from ${report.charge_count} charges`,
              },
              {
                label: report.original_source === 'first_charges' ? 'Capacity at first' : 'Capacity when new',
                value: format.energy(report.original_capacity_wh),
                hint: report.original_source ? SOURCES[report.original_source] : undefined,
              },
              {
                label: 'Range when full',
                value: format.distance(report.projected_range_m),
                hint: `At your recent consumption. Rated: ${format.distance(report.rated_range_m)}`,
              },
            ]}
          />
          {report.reason && <Alert title="No capacity yet">{REASONS[report.reason]}</Alert>}
          {report.pack_changed_at && (
            <Alert title="The pack seems to have changed">
              Charges since {format.date(report.pack_changed_at)} show another capacity than the{' '}
              {report.previous_capacity_wh === null ? 'one' : format.energy(report.previous_capacity_wh)}{' '}
              before. These figures are of the new pack only.
            </Alert>
          )}
          {mayChange && report.original_source !== 'user' && (
            <Alert title="What did this battery hold when new?">
              The car does not say. Set the usable capacity when new to see how much of it is left.
            </Alert>
          )}
          {mayChange && (
            <Group>
              <FormButton
                key={`${vehicleId}:${report.original_capacity_wh}`}
                subtle
                label="Set capacity when new"
                submitLabel="Save"
                fields={[
                  {
                    name: 'original_capacity_wh',
                    label: 'Usable capacity when new',
                    type: 'number',
                    unit: 'energy',
                    required: true,
                    min: 5000,
                    max: 1_500_000,
                    hint: 'Of the pack that is in the car now.',
                  },
                ]}
                initial={{
                  original_capacity_wh:
                    (report.original_source === 'user' && report.original_capacity_wh) || undefined,
                }}
                onSubmit={(values) => setOriginal.mutateAsync({ ...values, vehicle_id: vehicleId })}
              />
              {report.original_source === 'user' && (
                <Button
                  variant="subtle"
                  loading={setOriginal.isPending}
                  onClick={() => setOriginal.mutate({ vehicle_id: vehicleId, original_capacity_wh: null })}
                >
                  Use the measured figure
                </Button>
              )}
            </Group>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
