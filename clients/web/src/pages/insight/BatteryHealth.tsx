import { Alert, Button, Group, Stack } from '@mantine/core';
import type { CapacityReason, OriginalCapacitySource } from '@voltrail/client';
import { FormButton, Loaded, Stats, useAction, useApi, useFormat } from '../../kit';

const REASONS: Record<CapacityReason, string> = {
  no_charges: 'Capacity is measured while the car charges, and there is no charge to measure yet.',
  no_usable_charges: 'No charge could be used to measure the capacity. Long charges measure it best.',
  too_uncertain: 'The estimate is still too uncertain to show. More long charges will narrow it.',
};

const SOURCES: Record<OriginalCapacitySource, string> = {
  user: 'Your figure',
  first_charges: 'From the first recorded charges',
};

export function BatteryHealth({ vehicleId }: { vehicleId: number }) {
  const format = useFormat();
  const query = useApi('battery.report', { vehicle_id: vehicleId });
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
                hint: 'Of the capacity when new',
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
                label: 'Capacity when new',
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
                  hint: 'Set this if the car was not new when recording began.',
                },
              ]}
              initial={{ original_capacity_wh: report.original_capacity_wh ?? undefined }}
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
        </Stack>
      )}
    </Loaded>
  );
}
