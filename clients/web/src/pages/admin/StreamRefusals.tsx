import { Text } from '@mantine/core';
import type { StreamRefusalReason } from '@voltrail/client';
import { DataTable, Panel, useApi, useFormat } from '../../kit';

const REASONS: Record<StreamRefusalReason, string> = {
  unknown_vehicle: 'A car that is not listed here',
  not_a_car: "A certificate that is not a car's",
  untrusted: 'A certificate that is expired, or not from Tesla',
  server_distrusted: "The caller does not trust Voltrail's certificate",
  no_certificate: 'No certificate, most likely a scanner',
  handshake_failed: 'No secure connection, most likely a scanner',
};

function Noted({ text, note }: { text: string; note: string | null }) {
  return (
    <>
      {text}
      <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
        {note}
      </Text>
    </>
  );
}

/** Shows nothing until a caller has been turned away. */
export function StreamRefusals() {
  const format = useFormat();
  const refusals = useApi('system.streamRefusals', {}, { refetchMs: 15_000 }).data;
  if (!refusals?.length) return null;
  return (
    <Panel title="Turned away from the cars' stream">
      <DataTable
        label="Callers that were turned away"
        rows={refusals}
        columns={[
          { title: 'Why', cell: ({ reason, detail }) => <Noted text={REASONS[reason]} note={detail} /> },
          {
            title: 'Certificate',
            cell: ({ subject, issuer }) => <Noted text={subject ?? '–'} note={issuer} />,
          },
          { title: 'From', wide: true, cell: ({ address }) => address ?? '–' },
          { title: 'Times', wide: true, right: true, cell: ({ count }) => format.number(count) },
          { title: 'Last', cell: ({ last_at }) => format.ago(last_at) },
        ]}
      />
    </Panel>
  );
}
