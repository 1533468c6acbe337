import { Alert, Stack } from '@mantine/core';
import type { ApiUsage } from '@voltrail/client';
import { TimeChart } from '../../charts';
import { DataTable, Empty, Loaded, Panel, Stats, useApi, useFormat, usePaging, VehicleName } from '../../kit';

export function VendorBill() {
  const format = useFormat();
  const usage = useApi('apiUsage.get');
  const history = useApi('apiUsage.history', { bucket: 'day' });
  return (
    <Loaded query={usage}>
      {(month) => (
        <Stack>
          {month.suspended && (
            <Alert color="yellow">Calls to Tesla are suspended. An admin can resume them in Settings.</Alert>
          )}
          {month.over_budget && (
            <Alert color="red">The forecast for the whole install is over the monthly budget.</Alert>
          )}
          <Stats
            items={[
              {
                label: 'This month',
                value: format.money(month.estimated_usd, 'USD'),
                hint: 'Estimated, for your vehicles',
              },
              {
                label: 'Forecast',
                value: format.money(month.forecast_usd, 'USD'),
                hint: 'Whole month, at the rate so far',
              },
              {
                label: 'Budget',
                value: format.money(month.budget_usd, 'USD'),
                hint: 'For the whole install',
              },
              { label: 'Calls today', value: format.number(month.calls_today) },
            ]}
          />
          <Panel title="Cost per day, last 30 days">
            <Loaded query={history} empty="Nothing was billed in the last 30 days.">
              {(days) => (
                <TimeChart
                  bars
                  label="Estimated cost per day"
                  x={days.map((day) => day.start)}
                  series={[{ label: 'Cost', unit: 'USD', values: days.map((day) => day.estimated_usd) }]}
                />
              )}
            </Loaded>
          </Panel>
          <Panel title="This month by vehicle">
            <ByVehicle rows={month.vehicles} />
          </Panel>
        </Stack>
      )}
    </Loaded>
  );
}

function ByVehicle({ rows }: { rows: ApiUsage['vehicles'] }) {
  const format = useFormat();
  const { input, visible, pager } = usePaging({});
  const rest = rows.slice(input.offset);
  if (rows.length === 0) return <Empty>Nothing was billed this month.</Empty>;
  return (
    <>
      <DataTable
        label="Usage by vehicle"
        rows={visible(rest)}
        columns={[
          { title: 'Vehicle', cell: (row) => <VehicleName id={row.vehicle_id} /> },
          { title: 'Signals', right: true, cell: (row) => format.number(row.signals) },
          { title: 'Commands', right: true, wide: true, cell: (row) => format.number(row.commands) },
          {
            title: 'Data requests',
            right: true,
            wide: true,
            cell: (row) => format.number(row.data_requests),
          },
          { title: 'Wakes', right: true, wide: true, cell: (row) => format.number(row.wakes) },
          { title: 'Cost', right: true, cell: (row) => format.money(row.estimated_usd, 'USD') },
        ]}
      />
      {pager(rest)}
    </>
  );
}
