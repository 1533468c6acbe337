import { Accordion, Code, Text } from '@mantine/core';
import { Loaded, Panel, useApi, useFormat, usePaging } from '../../kit';

export function DeadLetters() {
  const format = useFormat();
  const paging = usePaging({});
  const letters = useApi('telemetry.deadLetters', paging.input);
  return (
    <Panel title="Telemetry that could not be stored">
      <Loaded query={letters} empty="No rejected messages.">
        {(rows) => (
          <Accordion style={{ overflowWrap: 'anywhere' }}>
            {paging.visible(rows).map((letter) => (
              <Accordion.Item key={letter.id} value={String(letter.id)}>
                <Accordion.Control>
                  <Text span display="block" size="sm">
                    {letter.reason}
                  </Text>
                  <Text span size="xs" c="dimmed">
                    {format.dateTime(letter.received_at)} · {letter.vin ?? 'No VIN'} · {letter.code}
                  </Text>
                </Accordion.Control>
                <Accordion.Panel>
                  <Text size="xs" c="dimmed" mb="xs">
                    From {letter.topic}
                    {letter.payload_encoding === 'base64' && ', shown in Base64'}
                  </Text>
                  <Code block style={{ whiteSpace: 'pre-wrap' }}>
                    {letter.payload}
                  </Code>
                </Accordion.Panel>
              </Accordion.Item>
            ))}
          </Accordion>
        )}
      </Loaded>
      {paging.pager(letters.data)}
    </Panel>
  );
}
