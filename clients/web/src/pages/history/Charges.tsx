import { Group, Text } from '@mantine/core';
import { MAIN_LIST, PagedTable, useApi, useFilters, useFormat } from '../../kit';
import { useChargeColumns } from './columns';
import { HistoryPage } from './HistoryPage';
import { ExportButton, useChoice, useSearchBox, useSort } from './list-controls';
import { Totals } from './Totals';

const SORTS = [
  ['Newest first', 'started_at', 'desc'],
  ['Oldest first', 'started_at', 'asc'],
  ['Highest cost', 'cost', 'desc'],
  ['Lowest cost', 'cost', 'asc'],
  ['Most energy', 'energy_added_wh', 'desc'],
  ['Most power', 'max_power_w', 'desc'],
  ['Most time', 'duration_s', 'desc'],
] as const;

const TYPES = [
  { value: '', label: 'AC and DC' },
  { value: 'ac', label: 'AC' },
  { value: 'dc', label: 'DC' },
] as const;

export default function Charges() {
  const format = useFormat();
  const { vehicleId, period, bar } = useFilters();
  const [q, searchBox] = useSearchBox('q', 'Search', 'Place');
  const [type, typeSelect] = useChoice('type', 'Charger', TYPES);
  const [sort, sortSelect] = useSort(SORTS);
  const columns = useChargeColumns();
  const scope = { vehicle_id: vehicleId, ...period };
  const filter = { ...scope, q, charger_type: type || undefined };
  const narrowed = Boolean(q || type);
  const totals = useApi('analytics.fleet', scope).data;
  return (
    <HistoryPage title="Charges" actions={<ExportButton type="charging" filter={filter} />}>
      <Group gap="xs">
        {bar}
        {searchBox}
        {typeSelect}
        {sortSelect}
      </Group>
      {totals && totals.charge_count > 0 && (
        <div>
          <Totals
            items={[
              { label: 'Charges', value: format.number(totals.charge_count) },
              { label: 'Energy added', value: format.energy(totals.energy_added_wh) },
              {
                label: 'Cost',
                value: format.costs(totals.costs),
                hint: totals.unpriced_charge_count > 0 && `${totals.unpriced_charge_count} without a price`,
              },
            ]}
          />
          {narrowed && (
            <Text size="xs" c="dimmed">
              These totals cover all charges of the period, not only those below.
            </Text>
          )}
        </div>
      )}
      <PagedTable
        label="Charges"
        path="charging.list"
        filter={{ ...filter, ...sort }}
        paging={MAIN_LIST}
        empty={narrowed ? 'No charges match these filters.' : 'No charges in this period.'}
        href={(charge) => `/charges/${charge.id}`}
        columns={columns}
      />
    </HistoryPage>
  );
}
