import { Button, NativeSelect, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, messageOf, Panel, useAiFeature } from '../../kit';
import { MODEL_TIMEOUT_MS, ModelText } from './ModelText';

const options = { timeoutMs: MODEL_TIMEOUT_MS };

type Props = { title?: string; picker?: ReactNode; ask(): Promise<{ summary: string }> };

function Summary({ title = 'Summary', picker, ask }: Props): ReactNode {
  const { mutate, data, error, isPending } = useMutation({ mutationFn: ask });
  if (!useAiFeature('summaries')) return null;
  const actions = (
    <>
      {picker}
      <Button variant="default" loading={isPending} onClick={() => mutate()}>
        Summarise
      </Button>
    </>
  );
  return (
    <Panel title={title} actions={actions}>
      <div aria-live="polite">
        {data && <ModelText>{data.summary}</ModelText>}
        <Text size="sm" c={error ? undefined : 'dimmed'}>
          {error ? messageOf(error) : 'Helix words the figures with a language model, which can be wrong.'}
        </Text>
      </div>
    </Panel>
  );
}

export function DriveSummary({ id }: { id: number }): ReactNode {
  return <Summary ask={() => api.summaries.drive({ drive_id: id }, options)} />;
}

export function ChargeSummary({ id }: { id: number }): ReactNode {
  return <Summary ask={() => api.summaries.charge({ session_id: id }, options)} />;
}

function recentMonths(): { value: string; label: string }[] {
  const now = new Date();
  return Array.from({ length: 24 }, (_, back) => {
    const first = new Date(Date.UTC(now.getFullYear(), now.getMonth() - back));
    const label = first.toLocaleDateString(undefined, { month: 'long', year: 'numeric', timeZone: 'UTC' });
    return { value: first.toISOString().slice(0, 7), label };
  });
}

export function MonthSummary({ vehicleId }: { vehicleId: number }): ReactNode {
  const [months] = useState(recentMonths);
  const [month, setMonth] = useState(months[0]?.value);
  return (
    <Summary
      key={`${vehicleId} ${month}`}
      title="A month in words"
      picker={
        <NativeSelect
          aria-label="Month"
          data={months}
          value={month}
          onChange={(event) => setMonth(event.target.value)}
        />
      }
      ask={() => api.summaries.month({ vehicle_id: vehicleId, month }, options)}
    />
  );
}
