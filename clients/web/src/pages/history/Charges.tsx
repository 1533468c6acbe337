import type { FleetAnalytics } from '@voltrail/client';
import {
  DataTable,
  Loaded,
  MAIN_LIST,
  Page,
  Stats,
  useApi,
  useFilters,
  useFormat,
  usePaging,
  useVehicles,
} from '../../kit';
import { levelChange } from './figures';

export default function Charges() {
  const format = useFormat();
  const { nameOf } = useVehicles();
  const { vehicleId, period, bar } = useFilters();
  const paging = usePaging({ vehicle_id: vehicleId, ...period }, MAIN_LIST);
  const charges = useApi('charging.list', paging.input);
  const totals = useApi('analytics.fleet', { vehicle_id: vehicleId, ...period });
  return (
    <Page title="Charges">
      {bar}
      <Loaded query={charges} empty="No charges in this period.">
        {(rows) => (
          <>
            {totals.data && <Totals totals={totals.data} />}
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

function Totals({ totals }: { totals: FleetAnalytics }) {
  const format = useFormat();
  const unpriced = totals.unpriced_charge_count;
  return (
    <Stats
      items={[
        { label: 'Charges', value: format.number(totals.charge_count) },
        { label: 'Energy added', value: format.energy(totals.energy_added_wh) },
        {
          label: 'Cost',
          value: format.costs(totals.costs),
          hint: unpriced ? `${unpriced} without a price` : undefined,
        },
      ]}
    />
  );
}
