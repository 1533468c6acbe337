import { Badge, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import type { AuditEntry, AuditOutcome } from '@voltrail/client';
import { keysOf, PagedTable, Panel, useFormat, useParam, useVehicles } from '../../kit';

const COLORS: Record<AuditOutcome, string> = { succeeded: 'green', failed: 'orange', refused: 'red' };
const OUTCOMES = keysOf(COLORS);

function caller({ actor, impersonator, api_key_id }: AuditEntry): string {
  if (impersonator) return `${impersonator} as ${actor}`;
  return `${actor ?? 'Unidentified'}${api_key_id === null ? '' : ` (key ${api_key_id})`}`;
}

export function AuditLog({ everyone }: { everyone: boolean }) {
  const format = useFormat();
  const { nameOf } = useVehicles();
  const [actor, setActor] = useParam('actor');
  const [action, setAction] = useParam('action');
  const [outcomeParam, setOutcome] = useParam('outcome');
  const outcome = OUTCOMES.find((known) => known === outcomeParam);
  const filter = {
    ...(everyone && actor && { actor }),
    ...(action && { action }),
    ...(outcome && { outcome }),
  };
  return (
    <Panel title={everyone ? 'All activity' : 'Your activity'}>
      <SimpleGrid cols={{ base: 1, sm: 3 }} mb="md">
        {everyone && (
          <TextInput label="User" value={actor} onChange={(event) => setActor(event.currentTarget.value)} />
        )}
        <TextInput
          label="Action"
          placeholder="groups or groups.create"
          value={action}
          onChange={(event) => setAction(event.currentTarget.value)}
        />
        <NativeSelect
          label="Outcome"
          data={[{ value: '', label: 'any' }, ...OUTCOMES]}
          value={outcome ?? ''}
          onChange={(event) => setOutcome(event.currentTarget.value)}
        />
      </SimpleGrid>
      <PagedTable
        label="Audit log"
        path="audit.list"
        filter={filter}
        empty="No entries match."
        columns={[
          { title: 'Time', cell: (entry) => format.dateTime(entry.timestamp) },
          { title: 'User', cell: caller },
          { title: 'Action', cell: ({ action, count }) => (count > 1 ? `${action} × ${count}` : action) },
          {
            title: 'Vehicles',
            wide: true,
            cell: (entry) => entry.vehicle_ids.map((id) => nameOf(id)).join(', ') || '–',
          },
          { title: 'Address', wide: true, cell: (entry) => entry.address ?? '–' },
          {
            title: 'Outcome',
            cell: (entry) => (
              <>
                <Badge color={COLORS[entry.outcome]} miw="max-content">
                  {entry.outcome}
                </Badge>
                {entry.error_code && (
                  <Text size="xs" c="dimmed">
                    {entry.error_code}
                  </Text>
                )}
              </>
            ),
          },
        ]}
      />
    </Panel>
  );
}
