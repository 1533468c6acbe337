import type { ChargingSession, Cost } from '@voltrail/client';
import { DataTable, Loaded, Page, Stats, useApi, useFilters, useFormat, useVehicles } from '../../kit';
import { levelChange, sumKnown } from './figures';
import { usePaging } from './usePaging';

export default function Charges() {
  const format = useFormat();
  const { nameOf } = useVehicles();
  const { vehicleId, period, bar } = useFilters();
  const paging = usePaging();
  const charges = useApi('charging.list', { vehicle_id: vehicleId, ...period, ...paging.window });
  return (
    <Page title="Charges">
      {bar}
      <Loaded query={charges} empty="No charges in this period.">
        {(rows) => (
          <>
            <Totals
              charges={paging.visible(rows)}
              partial={paging.window.offset > 0 || paging.visible(rows).length < rows.length}
            />
            <DataTable
              label="Charges"
              rows={paging.visible(rows)}
              href={(charge) => `/charges/${charge.id}`}
              columns={[
                { title: 'Started', cell: (charge) => format.dateTime(charge.started_at) },
                { title: 'Vehicle', wide: true, cell: (charge) => nameOf(charge.vehicle_id) },
                { title: 'Place', cell: (charge) => charge.place ?? '–' },
                {
                  title: 'Type',
                  wide: true,
                  cell: (charge) =>
                    charge.inferred ? 'Inferred' : (charge.charger_type?.toUpperCase() ?? '–'),
                },
                { title: 'Battery', right: true, wide: true, cell: levelChange },
                {
                  title: 'Duration',
                  right: true,
                  wide: true,
                  cell: (charge) => (charge.ended_at ? format.duration(charge.duration_s) : 'Charging'),
                },
                { title: 'Added', right: true, cell: (charge) => format.energy(charge.energy_added_wh) },
                {
                  title: 'Cost',
                  right: true,
                  cell: (charge) => format.money(charge.cost, charge.currency ?? undefined),
                },
              ]}
            />
          </>
        )}
      </Loaded>
      {paging.pager(charges.data)}
    </Page>
  );
}

function costsByCurrency(charges: ChargingSession[]): Cost[] {
  const sums = new Map<string, number>();
  for (const { cost, currency } of charges) {
    if (cost !== null && currency !== null) sums.set(currency, (sums.get(currency) ?? 0) + cost);
  }
  return [...sums].map(([currency, amount]) => ({ currency, amount }));
}

function Totals({ charges, partial }: { charges: ChargingSession[]; partial: boolean }) {
  const format = useFormat();
  const scope = partial ? ' on this page' : '';
  const unpriced = charges.filter((charge) => charge.cost === null).length;
  return (
    <Stats
      items={[
        { label: `Charges${scope}`, value: format.number(charges.length) },
        {
          label: `Energy added${scope}`,
          value: format.energy(sumKnown(charges.map((charge) => charge.energy_added_wh))),
        },
        {
          label: `Drawn from the grid${scope}`,
          value: format.energy(sumKnown(charges.map((charge) => charge.energy_drawn_wh))),
          hint: 'Where it was measured',
        },
        {
          label: `Cost${scope}`,
          value: format.costs(costsByCurrency(charges)),
          hint: unpriced ? `${unpriced} without a price` : undefined,
        },
      ]}
    />
  );
}
