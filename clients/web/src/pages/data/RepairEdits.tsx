import { Badge } from '@mantine/core';
import type { TimelineEdit } from '@voltrail/client';
import {
  ConfirmButton,
  type Format,
  MAIN_LIST,
  PagedTable,
  useAction,
  useFilters,
  useFormat,
  useParam,
  VehiclePicker,
} from '../../kit';
import { EDIT_TIMEOUT_MS } from './RepairForms';
import { RecordLink } from './RepairRecord';
import { describeValue, labelOf } from './repair-fields';

const DONE: Record<TimelineEdit['action'], string> = {
  merge: 'Merged',
  split: 'Split',
  close: 'Closed',
  correct: 'Corrected',
  hide: 'Hidden',
  to_drive: 'Turned into a drive',
};

function describe({ action, at, corrections }: TimelineEdit, format: Format): string {
  const values = Object.entries(corrections ?? {}).map(
    ([name, value]) => `${labelOf(name)} ${describeValue(name, value, format)}`,
  );
  return `${DONE[action]}${at ? ` at ${format.dateTime(at)}` : ''}${values.length ? `: ${values.join('; ')}` : ''}`;
}

export function RepairEdits() {
  const format = useFormat();
  const { vehicleId } = useFilters();
  const [, setVehicle] = useParam('vehicle');
  return (
    <>
      <VehiclePicker
        maw={220}
        none="All vehicles"
        value={vehicleId}
        onChange={(id) => setVehicle(String(id ?? ''))}
      />
      <PagedTable
        label="Edits"
        path="repair.edits"
        filter={{ vehicle_id: vehicleId }}
        paging={MAIN_LIST}
        empty="No edits yet. Make them from the report, or on the page of a drive or charge."
        columns={[
          {
            title: 'Record',
            cell: (edit) => (
              <RecordLink record={{ ...edit, id: null, kind: edit.kind === 'gap' ? 'drive' : edit.kind }} />
            ),
          },
          { title: 'Edit', cell: (edit) => describe(edit, format) },
          { title: 'Reason', wide: true, cell: (edit) => edit.reason ?? '–' },
          { title: 'Made', wide: true, cell: (edit) => format.dateTime(edit.created_at) },
          { title: '', right: true, cell: (edit) => <Undo edit={edit} /> },
        ]}
      />
    </>
  );
}

function Undo({ edit }: { edit: TimelineEdit }) {
  const undo = useAction('repair.undo', { success: 'Edit undone', timeoutMs: EDIT_TIMEOUT_MS });
  return (
    <>
      {edit.status !== 'applied' && (
        <Badge variant="light" color="gray" mr="xs">
          {edit.status}
        </Badge>
      )}
      <ConfirmButton
        question="Undo this edit? The records come back as they were before it."
        loading={undo.isPending}
        onConfirm={() => undo.mutate({ edit_id: edit.id })}
      >
        Undo
      </ConfirmButton>
    </>
  );
}
