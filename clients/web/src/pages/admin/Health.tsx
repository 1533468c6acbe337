import { Alert, Badge, Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { LinkState } from '@voltrail/client';
import { DataTable, Loaded, Panel, Stats, sentence, useApi, useFormat } from '../../kit';
import { StreamRefusals } from './StreamRefusals';

const POLLED = { refetchMs: 15_000 };
const LINK_LABELS: Record<LinkState, string> = {
  not_configured: 'Not configured',
  not_linked: 'Not linked',
  linked: 'Linked',
  link_again: 'Link again',
};

export function Health({ admin }: { admin: boolean }) {
  const format = useFormat();
  const status = useApi('system.status', {}, POLLED);
  const health = useApi('system.health', {}, POLLED);
  const version = useApi('system.version').data;
  return (
    <Stack>
      <Loaded query={status}>
        {(system) => (
          <Stats
            items={[
              { label: 'Status', value: system.status === 'ok' ? 'Healthy' : 'Degraded' },
              { label: 'Uptime', value: format.duration(system.uptime_seconds) },
              { label: 'Tesla account', value: LINK_LABELS[system.tesla_api] },
              { label: 'Version', value: version?.version ?? '–', hint: version?.commit?.slice(0, 10) ?? '' },
            ]}
          />
        )}
      </Loaded>
      {admin && <ConfigProblems />}
      <Panel title="Components">
        <Loaded query={health}>
          {({ components }) => (
            <Group gap="xl">
              {components.map(({ name, healthy }) => (
                <Group key={name} gap="xs">
                  <Text size="sm">{name === 'mqtt' ? 'MQTT' : sentence(name)}</Text>
                  <HealthBadge healthy={healthy} />
                </Group>
              ))}
            </Group>
          )}
        </Loaded>
      </Panel>
      {admin && <StreamRefusals />}
      {admin && <Workers />}
    </Stack>
  );
}

function HealthBadge({ healthy }: { healthy: boolean }) {
  return (
    <Badge color={healthy ? 'green' : 'red'} miw="max-content">
      {healthy ? 'Healthy' : 'Failing'}
    </Badge>
  );
}

function ConfigProblems() {
  const config = useApi('system.configValidation').data;
  return (
    <>
      {config?.errors.map((error) => (
        <Alert key={error} color="red" title="Configuration error">
          {error}
        </Alert>
      ))}
      {config?.warnings.map((warning) => (
        <Alert key={warning} color="yellow">
          {warning}
        </Alert>
      ))}
    </>
  );
}

function Workers() {
  const format = useFormat();
  const workers = useApi('system.workers', {}, POLLED);
  const [showsAll, { toggle }] = useDisclosure();
  return (
    <Panel
      title="Workers"
      actions={
        <Button size="xs" variant="subtle" aria-expanded={showsAll} onClick={toggle}>
          {showsAll ? 'Show only failing' : 'Show all'}
        </Button>
      }
    >
      <Loaded query={workers} empty="This replica runs no workers.">
        {(rows) =>
          !showsAll && rows.every(({ healthy }) => healthy) ? (
            <Text size="sm">All {format.number(rows.length)} are healthy.</Text>
          ) : (
            <DataTable
              label="Workers"
              rows={rows.filter(({ healthy }) => showsAll || !healthy)}
              columns={[
                {
                  title: 'Worker',
                  cell: (worker) => (
                    <>
                      {sentence(worker.name.replaceAll('-', ' '))}
                      {worker.last_error && (
                        <Text size="xs" c="dimmed">
                          Last error: {worker.last_error}
                        </Text>
                      )}
                    </>
                  ),
                },
                { title: 'Status', cell: (worker) => <HealthBadge healthy={worker.healthy} /> },
                { title: 'Last run', cell: (worker) => format.ago(worker.last_run_at) },
                {
                  title: 'Every',
                  wide: true,
                  right: true,
                  cell: (worker) => format.duration(worker.interval_s),
                },
                { title: 'Runs', wide: true, right: true, cell: (worker) => format.number(worker.runs) },
                {
                  title: 'Failures',
                  wide: true,
                  right: true,
                  cell: (worker) => format.number(worker.failures),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
