import { Group, NativeSelect } from '@mantine/core';
import type { RepairFinding } from '@voltrail/client';
import {
  DataTable,
  Empty,
  Loaded,
  MAIN_LIST,
  Stats,
  useApi,
  useFilters,
  useFormat,
  usePaging,
  useParam,
} from '../../kit';
import { type Action, EditButton } from './RepairActions';
import { figuresOf, RecordLink } from './RepairRecord';
import { describeProblem } from './repair-fields';

const PROBLEMS = [
  { value: 'gap', label: 'Gaps' },
  { value: 'open', label: 'Open records' },
  { value: 'outlier', label: 'Outliers' },
  { value: 'doubtful_energy', label: 'Doubtful energy' },
] as const;

export function RepairReport() {
  const format = useFormat();
  const { vehicleId, period, bar } = useFilters();
  const [chosen, choose] = useParam('problem');
  const problem = PROBLEMS.find(({ value }) => value === chosen)?.value;
  const paging = usePaging({ vehicle_id: vehicleId, problem, ...period }, MAIN_LIST);
  const report = useApi('repair.report', paging.input);
  return (
    <>
      <Group gap="xs">
        {bar}
        <NativeSelect
          aria-label="Problem"
          data={[{ value: '', label: 'All problems' }, ...PROBLEMS]}
          value={problem ?? ''}
          onChange={(event) => choose(event.target.value)}
        />
      </Group>
      <Loaded query={report}>
        {({ counts, findings }) => (
          <>
            <Stats
              items={PROBLEMS.map(({ value, label }) => ({ label, value: format.number(counts[value]) }))}
            />
            {findings.length === 0 ? (
              <Empty>Nothing looks wrong with these filters, in the vehicles that you own.</Empty>
            ) : (
              <DataTable
                label="What looks wrong"
                rows={paging.visible(findings).map((finding) => ({
                  ...finding,
                  id: `${finding.problem}-${finding.record.kind}-${finding.record.id}`,
                }))}
                columns={[
                  { title: 'Record', cell: ({ record }) => <RecordLink record={record} /> },
                  { title: 'Problem', cell: ({ reason }) => describeProblem(reason, format) },
                  { title: 'Figures', wide: true, cell: ({ record }) => figuresOf(record, format) },
                  { title: '', right: true, cell: ({ record }) => <Remedies record={record} /> },
                ]}
              />
            )}
          </>
        )}
      </Loaded>
      {paging.pager(report.data?.findings)}
    </>
  );
}

function remediesFor({ kind, ended_at }: RepairFinding['record']): Action[] {
  if (kind === 'gap') return ['to_drive'];
  return ended_at ? ['correct', 'hide'] : ['close'];
}

function Remedies({ record }: Pick<RepairFinding, 'record'>) {
  const { id, kind } = record;
  if (id === null) return null;
  return (
    <Group gap="xs" justify="flex-end">
      {remediesFor(record).map((action) => (
        <EditButton
          key={action}
          action={action}
          kind={kind === 'charge' ? 'charge' : 'drive'}
          record={{ ...record, id }}
        />
      ))}
    </Group>
  );
}
