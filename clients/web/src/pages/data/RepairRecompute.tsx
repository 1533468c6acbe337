import { Button, Group, Text } from '@mantine/core';
import type { Input, Recomputation } from '@voltrail/client';
import {
  ConfirmButton,
  DataTable,
  Empty,
  Panel,
  useAction,
  useFilters,
  useFormat,
  useLevel,
  usePaging,
} from '../../kit';
import { figuresOf, RecordLink } from './RepairRecord';
import { labelOf } from './repair-fields';

const TIMEOUT_MS = 600_000;

export function RepairRecompute() {
  const { vehicleId, period, bar } = useFilters({ needsVehicle: true });
  const level = useLevel(vehicleId);
  if (vehicleId === undefined) return <Empty>Add a vehicle to recompute its history.</Empty>;
  const range = { vehicle_id: vehicleId, ...period };
  return (
    <>
      <Text size="sm" c="dimmed">
        Computes drives, charges and gaps again from the recorded signals. Your edits stay, and the preview
        changes nothing.
      </Text>
      {bar}
      {/* The key drops a preview that was made for another range. */}
      {level === 'owner' && <PreviewThenApply key={JSON.stringify(range)} range={range} />}
      {level && level !== 'owner' && <Empty>Only its owner can recompute this car's history.</Empty>}
    </>
  );
}

function PreviewThenApply({ range }: { range: Input<'repair.recompute'> }) {
  const preview = useAction('repair.recompute', { timeoutMs: TIMEOUT_MS });
  const apply = useAction('repair.recompute', { success: 'History recomputed', timeoutMs: TIMEOUT_MS });
  const result = apply.data ?? preview.data;
  function showPreview(): void {
    apply.reset();
    preview.mutate({ ...range, preview: true });
  }
  return (
    <>
      <Group gap="xs">
        <Button size="xs" loading={preview.isPending} disabled={apply.isPending} onClick={showPreview}>
          Preview
        </Button>
        {result?.preview && (
          <ConfirmButton
            question={`Recompute this range? The preview found ${tally(result)}.`}
            loading={apply.isPending}
            onConfirm={() => apply.mutate({ ...range, preview: false })}
          >
            Recompute
          </ConfirmButton>
        )}
      </Group>
      {result && <Differences key={String(result.preview)} result={result} />}
    </>
  );
}

function tally({ added, changed, removed }: Recomputation): string {
  return `${added.length} added, ${changed.length} changed and ${removed.length} removed`;
}

function Differences({ result }: { result: Recomputation }) {
  const format = useFormat();
  const paging = usePaging({}, { size: 50 });
  const rows = [
    ...result.added.map((after) => ({ change: 'Added', record: after, before: null, after })),
    ...result.changed.map(({ before, after, fields }) => ({
      change: `Changed: ${fields.map(labelOf).join(', ')}`,
      record: after,
      before,
      after,
    })),
    ...result.removed.map((before) => ({
      change: 'Removed',
      record: { ...before, id: result.preview ? before.id : null },
      before,
      after: null,
    })),
  ].sort((a, b) => Date.parse(b.record.started_at) - Date.parse(a.record.started_at));
  const remaining = rows.slice(paging.input.offset);
  return (
    <Panel title={`${result.preview ? 'Preview' : 'Done'}: ${tally(result)}`}>
      {rows.length === 0 ? (
        <Empty>The stored records already match the signals.</Empty>
      ) : (
        <DataTable
          label="Differences"
          rows={paging.visible(remaining)}
          columns={[
            { title: 'Record', cell: ({ record }) => <RecordLink record={record} /> },
            { title: 'Change', cell: ({ change }) => change },
            { title: 'Before', cell: ({ before }) => (before ? figuresOf(before, format) : '–') },
            { title: 'After', cell: ({ after }) => (after ? figuresOf(after, format) : '–') },
          ]}
        />
      )}
      {paging.pager(remaining)}
    </Panel>
  );
}
