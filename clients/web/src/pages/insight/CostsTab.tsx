import { Stack, Text } from '@mantine/core';
import { DataTable, Loaded, Panel, Stats, useApi, useFormat } from '../../kit';
import { monthName } from './calendar';
import { PetrolPrice } from './PetrolPrice';
import type { ScopeProps } from './VehiclePage';

export function CostsTab({ scope }: ScopeProps) {
  const format = useFormat();
  const totals = useApi('analytics.fleet', scope);
  const months = useApi('mileage.monthly', scope);
  const savings = useApi('gasPrice.savings', scope);
  return (
    <Stack>
      <Loaded query={totals}>
        {(total) => (
          <Stats
            items={[
              {
                label: 'Spent on charging',
                value: format.costs(total.costs),
                hint:
                  total.unpriced_charge_count > 0
                    ? `Charges without a price: ${total.unpriced_charge_count}`
                    : undefined,
              },
              {
                label: 'Saved against petrol',
                value: savings.data?.savings.length
                  ? format.costs(
                      savings.data.savings.map(({ currency, saved }) => ({ currency, amount: saved })),
                    )
                  : '–',
              },
              { label: 'Energy added', value: format.energy(total.energy_added_wh) },
              { label: 'Charges', value: format.number(total.charge_count, 0) },
            ]}
          />
        )}
      </Loaded>
      <Panel title="Against a petrol car">
        <Loaded query={savings}>
          {(result) => (
            <Stack>
              {result.savings.length > 0 && (
                <DataTable
                  label="Savings"
                  rows={result.savings}
                  columns={[
                    { title: 'Distance', wide: true, cell: (row) => format.distance(row.distance_m) },
                    {
                      title: 'Petrol',
                      right: true,
                      cell: (row) => format.money(row.petrol_cost, row.currency),
                    },
                    {
                      title: 'Electricity',
                      right: true,
                      cell: (row) => format.money(row.electricity_cost, row.currency),
                    },
                    {
                      title: 'Saved',
                      right: true,
                      cell: (row) => <b>{format.money(row.saved, row.currency)}</b>,
                    },
                  ]}
                />
              )}
              <Text size="sm" c="dimmed">
                Drives compared: {result.drives - result.uncompared_drives} of {result.drives}.
                {result.uncompared_drives > 0 &&
                  ' A drive needs its distance, its energy, and petrol and electricity prices for its day in the same currency.'}
              </Text>
            </Stack>
          )}
        </Loaded>
      </Panel>
      <PetrolPrice />
      <Panel title="Charging cost by month">
        <Loaded query={months} empty="No charges in this period.">
          {(rows) => (
            <DataTable
              label="Charging cost by month"
              rows={[...rows].sort((a, b) => b.month.localeCompare(a.month))}
              columns={[
                { title: 'Month', cell: (row) => monthName(row.month) },
                { title: 'Charges', right: true, wide: true, cell: (row) => row.charge_count },
                {
                  title: 'Without a price',
                  right: true,
                  wide: true,
                  cell: (row) => row.unpriced_charge_count,
                },
                { title: 'Added', right: true, cell: (row) => format.energy(row.energy_added_wh) },
                { title: 'Cost', right: true, cell: (row) => format.costs(row.costs) },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Stack>
  );
}
